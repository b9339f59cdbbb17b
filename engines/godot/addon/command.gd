extends SceneTree
## A command-line script that checks a scene without the editor, for example in CI. It can also
## write the scene as a level file.
##
## Its exit codes are the same as those of `ghostrun solve`.

const Check := preload("editor/check.gd")
const LevelFile := preload("editor/level_file.gd")
const USAGE := "usage: godot --headless -s addons/ghostrun/command.gd -- SCENE [OUT.json] [--force]"
const EXIT_CODES := {"solved": 0, "impossible": 1, "error": 2, "unknown": 3}


func _initialize() -> void:
	var arguments := Array(OS.get_cmdline_user_args())
	arguments.erase("--force")
	var is_well_formed: bool = (
		arguments.size() == 1 or arguments.size() == 2 and arguments[1].ends_with(".json")
	)
	var packed: Resource = load(arguments[0]) if is_well_formed else null
	if packed is not PackedScene:
		printerr(USAGE)
		quit(EXIT_CODES.error)
		return
	var scene: Node = packed.instantiate()
	var check := Check.new()
	# Freeze the scene, so that it is read exactly as it was saved.
	scene.process_mode = Node.PROCESS_MODE_DISABLED
	check.process_mode = Node.PROCESS_MODE_ALWAYS
	check.answered.connect(_finish.bind(check, arguments[1] if arguments.size() == 2 else ""))
	scene.add_child(check)
	root.add_child(scene)


## Prints the report, writes the level to [param path] unless that is empty, and quits.
func _finish(answer: Dictionary, report: String, check: Check, path: String) -> void:
	print(report)
	var code: int = EXIT_CODES[answer.verdict]
	if check.map != null and not path.is_empty():
		var force := "--force" in OS.get_cmdline_user_args()
		var error := LevelFile.write(path, check.map.to_json(), force)
		if not error.is_empty():
			printerr("error: " + error)
			code = EXIT_CODES.error
	quit(code)
