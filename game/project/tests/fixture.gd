extends Node
## The base class of the game's tests. It starts the game with a temporary save, and presses its
## keys and menu buttons.

## The length of a physics frame, in seconds.
const TICK := 1.0 / 60.0

var main: Main
var folder := DirAccess.create_temp("underwick")

var player: Player:
	get:
		return main.location.player


func save_path() -> String:
	return folder.get_current_dir().path_join("save.json")


## Starts the game with these extra arguments. A second call restarts it from its save.
func launch(arguments_to_add := []) -> void:
	if main != null:
		main.free()
	main = load("res://main.tscn").instantiate()
	main.arguments = Arguments.new(["--save", save_path(), "--seed", "7"] + arguments_to_add)
	add_child(main)
	await main.arrived
	await wait(0.1)


## Starts the game in a level of 30 by 12 metres. [param keys] adds keys of the level format.
func launch_in(keys: Dictionary) -> void:
	var level := {"bounds": [0, 0, 30, 12], "goal": {"at": [29, 11]}}
	level.player = {"start": [2, 6], "speed": 2.5, "radius": 0.3}
	level.merge(keys, true)
	await launch()
	await main.enter(Dungeon.new(main, GhostrunMap.from_json(JSON.stringify(level)), "dungeon", ""))
	await wait(0.1)


## Writes a file in the temporary folder, and returns its path.
func write(file: String, text: String) -> String:
	var path := folder.get_current_dir().path_join(file)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func _exit_tree() -> void:
	release_all()


## Releases every key and mouse button.
func release_all() -> void:
	for action: String in Controls.KEYS.merged(Controls.BUTTONS):
		Input.action_release(action)


func profile() -> Dictionary:
	return JSON.parse_string(main.rules.get_profile())


## Returns the player's position on the floor plane.
func player_position() -> Vector2:
	return Location.to_2d(player.position)


func tick() -> Signal:
	return get_tree().physics_frame


func wait(seconds: float) -> void:
	for _frame in roundi(seconds / TICK):
		await tick()


## Waits up to [param seconds] for the condition. Returns whether it became true.
func until(condition: Callable, seconds: float) -> bool:
	for _frame in roundi(seconds / TICK):
		if condition.call():
			return true
		await tick()
	return false


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func tap(action: String) -> void:
	for is_down: bool in [true, false]:
		var event: InputEvent = InputMap.action_get_events(action)[0].duplicate()
		event.pressed = is_down
		send(event)


func hold(action: String, seconds: float) -> void:
	Input.action_press(action)
	await wait(seconds)
	Input.action_release(action)


## Presses the visible, enabled menu button whose text starts with [param label].
func click(label: String) -> void:
	for button: Button in main.menus.find_children("*", "Button", true, false):
		if button.is_visible_in_tree() and button.text.begins_with(label) and not button.disabled:
			button.pressed.emit()
			return
	assert(false, "no button %s in: %s" % [label, menu_text()])


## Returns the text of the open menu's labels.
func menu_text() -> String:
	var labels := main.menus.find_children("*", "Label", true, false)
	var shown := labels.filter(func(label: Label) -> bool: return label.is_visible_in_tree())
	return "\n".join(shown.map(func(label: Label) -> String: return label.text))
