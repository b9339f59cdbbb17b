class_name Controls
extends RefCounted
## The game's input actions. Keys are bound by physical position, so they work on any layout.

const KEYS := {
	"forward": [KEY_W, KEY_UP],
	"back": [KEY_S, KEY_DOWN],
	"left": [KEY_A, KEY_LEFT],
	"right": [KEY_D, KEY_RIGHT],
	"run": [KEY_SHIFT],
	"crouch": [KEY_C, KEY_CTRL],
	"jump": [KEY_SPACE],
	"use": [KEY_F],
	"reload": [KEY_R],
	"inspect": [KEY_T],
	"knife": [KEY_Q],
	"grenade": [KEY_G],
	"bolt": [KEY_E],
	"hint": [KEY_H],
	"log": [KEY_TAB],
	"pause": [KEY_ESCAPE],
}
const BUTTONS := {"fire": MOUSE_BUTTON_LEFT, "aim": MOUSE_BUTTON_RIGHT}
## The actions whose state is passed to the rules in each physics frame.
const RULES_ACTIONS: Array[StringName] = [
	&"run",
	&"crouch",
	&"jump",
	&"fire",
	&"aim",
	&"reload",
	&"inspect",
	&"knife",
	&"grenade",
	&"bolt"
]
const HELP := """WASD move   Shift run   C crouch   Space jump   F use, talk or take down
Left mouse fire   Right mouse aim   R reload   T inspect   Q knife   G grenade
E throw a bolt   H hint   Tab quests   Esc pause"""


## Adds the actions to the input map.
static func register() -> void:
	for action: String in KEYS.merged(BUTTONS):
		if not InputMap.has_action(action):
			InputMap.add_action(action)
			for event in _events_of(action):
				InputMap.action_add_event(action, event)


## Returns the names of the actions that are pressed. A tap that is shorter than a frame counts too.
static func held() -> PackedStringArray:
	var names := PackedStringArray()
	for action in RULES_ACTIONS:
		if Input.is_action_pressed(action) or Input.is_action_just_pressed(action):
			names.append(action)
	return names


## Returns the movement input: x is to the player's right, and y is forward.
static func movement() -> Vector2:
	return Input.get_vector("left", "right", "back", "forward", 0.0)


static func _events_of(action: String) -> Array[InputEvent]:
	var events: Array[InputEvent] = []
	for key: Key in KEYS.get(action, []):
		events.append(InputEventKey.new())
		events[-1].physical_keycode = key
	if action in BUTTONS:
		events.append(InputEventMouseButton.new())
		events[-1].button_index = BUTTONS[action]
	return events
