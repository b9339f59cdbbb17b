extends SceneTree
## Checks a scene with no editor, as for CI, and can write it as a level file.
##
## Its exit codes are those of `ghostrun solve`.

const Check := preload("editor/check.gd")
const USAGE := "usage: godot --headless -s addons/ghostrun/command.gd -- SCENE [LEVEL.json]"
const EXIT_CODES := {"solved": 0, "impossible": 1, "error": 2, "unknown": 3}


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	var is_well_formed := words.size() == 1 or words.size() == 2 and words[1].ends_with(".json")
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
		var file := FileAccess.open(path, FileAccess.WRITE)
		if file == null or not file.store_string(check.map.to_json()):
			printerr("error: %s cannot be written" % path)
			code = EXIT_CODES.error
	quit(code)
