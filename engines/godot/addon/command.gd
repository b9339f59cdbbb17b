extends SceneTree
## Checks a scene with no editor, as for CI, and can write it as a level file.
##
## Its exit codes are those of `ghostrun solve`.

const Check := preload("editor/check.gd")
const LevelFile := preload("editor/level_file.gd")
const USAGE := "usage: godot --headless -s addons/ghostrun/command.gd -- SCENE [OUT.json] [--force]"
const EXIT_CODES := {"solved": 0, "impossible": 1, "error": 2, "unknown": 3}


func _initialize() -> void:
	var words := Array(OS.get_cmdline_user_args())
	words.erase("--force")
	var is_well_formed: bool = (
		words.size() == 1 or words.size() == 2 and words[1].ends_with(".json")
	)
	var packed: Resource = load(words[0]) if is_well_formed else null
	if packed is not PackedScene:
		printerr(USAGE)
		quit(EXIT_CODES.error)
		return
	var scene: Node = packed.instantiate()
	var check := Check.new()
	# Nothing moves before it has been read, or after.
	scene.process_mode = Node.PROCESS_MODE_DISABLED
	check.process_mode = Node.PROCESS_MODE_ALWAYS
	check.answered.connect(_finish.bind(check, words[1] if words.size() == 2 else ""))
	scene.add_child(check)
	root.add_child(scene)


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
