extends SceneTree
## A test runner. It compiles every script of a project, and runs each `test_` method of the scripts
## in the project's `tests` folder. It needs Godot 4.5 or later.
##
## A test fails if anything logs an error, as a failed `assert` does. Arguments after `--` replace
## `test_` as the prefixes of the methods to run.


## Counts the errors that the engine logs. Warnings are not counted.
class ErrorCounter:
	extends Logger
	var count := 0

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		_code: String,
		_rationale: String,
		_editor_notify: bool,
		type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		count += 0 if type == ERROR_TYPE_WARNING else 1


var _errors := ErrorCounter.new()
var _passed := 0


func _initialize() -> void:
	OS.add_logger(_errors)
	var scripts := _scripts_in("res://").map(load)
	await process_frame
	for script: GDScript in scripts if _errors.count == 0 else []:
		if script.resource_path.begins_with("res://tests/"):
			for method in script.get_script_method_list():
				if _is_chosen(method.name):
					await _run(script, method.name)
	print("%d scripts compile, %d tests pass, %d errors" % [scripts.size(), _passed, _errors.count])
	OS.remove_logger(_errors)
	quit(0 if _errors.count == 0 and _passed > 0 else 1)


## Returns the paths of all scripts under [param folder], skipping hidden folders.
func _scripts_in(folder: String) -> Array:
	var files := Array(DirAccess.get_files_at(folder)).map(folder.path_join)
	var scripts := files.filter(func(path: String) -> bool: return path.ends_with(".gd"))
	for subfolder in DirAccess.get_directories_at(folder):
		scripts += (
			_scripts_in(folder.path_join(subfolder)) if not subfolder.begins_with(".") else []
		)
	return scripts


func _is_chosen(test: String) -> bool:
	var prefixes := Array(OS.get_cmdline_user_args())
	return test.begins_with("test_") if prefixes.is_empty() else prefixes.any(test.begins_with)


## Runs one test on a new instance of its script.
func _run(script: GDScript, test: String) -> void:
	var errors_before := _errors.count
	var suite: Node = script.new()
	root.add_child(suite)
	await suite.call(test)
	suite.queue_free()
	paused = false
	await process_frame
	await process_frame
	_passed += 1 if _errors.count == errors_before else 0
	print("ok      " if _errors.count == errors_before else "FAILED  ", test)
