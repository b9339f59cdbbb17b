extends RefCounted
## Compiles the lines of GDScript that a mapping gives under [engine].
##
## An instance of this script is what those lines run in, so they can use `scene` and `press`.

const SOURCE := """extends "%s"
func run(player: Variant, target: Variant, place: Variant) -> void:
	pass
%s
"""

var scene: Node
var _tree: SceneTree


## Returns an object whose `run` does [param code], or null if the code does not compile.
static func compile(code: String, tree: SceneTree) -> RefCounted:
	var folder: String = tree.get_script().resource_path.get_base_dir()
	var script := GDScript.new()
	# Godot reports no warning in an add-on's script, even if the project makes warnings errors.
	script.resource_path = folder.path_join("snippet_%d.gd" % script.get_instance_id())
	script.source_code = SOURCE % [folder.path_join("snippets.gd"), _indented(code)]
	if script.reload() != OK:
		return null
	var snippet: RefCounted = script.new()
	snippet.scene = tree.current_scene
	snippet._tree = tree
	return snippet


## Sends the event of an input action that is held with a [param strength] from 0 to 1.
static func hold(action: String, strength: float) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = strength > 0.0
	event.strength = strength
	Input.parse_input_event(event)
	Input.flush_buffered_events()


## Presses an input action, and releases it two frames later.
func press(action: String) -> void:
	hold(action, 1.0)
	var timer := _tree.create_timer(2.0 / Engine.physics_ticks_per_second, true, true)
	timer.timeout.connect(hold.bind(action, 0.0))


## Indents every line by one level. A script cannot mix tabs and spaces, so spaces become tabs.
static func _indented(code: String) -> String:
	var spaces := RegEx.create_from_string("^ *")
	var lines := PackedStringArray()
	for line: String in code.dedent().split("\n"):
		var width := spaces.search(line).get_end()
		lines.append("\t".repeat(1 + width) + line.substr(width))
	return "\n".join(lines)
