class_name MenuPanel
extends CenterContainer
## The panel that shows every menu, as a column of rows. The game is paused while it is open.

signal closed

const WIDTH := 640.0
## A longer text is cut off, so that the buttons stay on screen.
const MAX_TEXT_LINES := 14

## Whether Escape closes the current menu.
var is_closable := true

var _column := VBoxContainer.new()


func _init() -> void:
	theme = Style.theme()
	process_mode = PROCESS_MODE_ALWAYS
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	visible = false
	set_anchors_preset(PRESET_FULL_RECT)
	var panel := PanelContainer.new()
	_column.custom_minimum_size.x = WIDTH
	panel.add_child(_column)
	add_child(panel)


## Starts a new menu with a title and an optional text. Add its other rows afterwards.
func open(title: String, text := "", can_be_closed := true) -> void:
	for row in _column.get_children():
		_column.remove_child(row)
		row.queue_free()
	is_closable = can_be_closed
	visible = true
	get_tree().paused = true
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	add_row(Style.label(title, 28, Palette.FLAME))
	if not text.is_empty():
		add_text(text)


func close() -> void:
	visible = false
	get_tree().paused = false
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	closed.emit()


func add_row(row: Control) -> void:
	_column.add_child(row)


func add_text(text: String, font_size := 18, colour := Palette.PAPER) -> void:
	var label := Style.label(text, font_size, colour)
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.custom_minimum_size.x = WIDTH
	label.max_lines_visible = MAX_TEXT_LINES
	add_row(label)


## Adds a button. The first enabled button takes the keyboard focus.
func add_button(text: String, action: Callable, is_enabled := true) -> void:
	var button := Button.new()
	button.text = text
	button.disabled = not is_enabled
	button.pressed.connect(action)
	add_row(button)
	if is_enabled and get_viewport().gui_get_focus_owner() == null:
		button.grab_focus()


## Adds a labelled slider. [param limits] is its minimum and its maximum.
func add_slider(text: String, limits: Array, value: float, on_change: Callable) -> void:
	var row := HBoxContainer.new()
	var label := Style.label(text)
	var slider := HSlider.new()
	var number := Style.label("")
	label.custom_minimum_size.x = 160.0
	number.custom_minimum_size.x = 60.0
	slider.size_flags_horizontal = SIZE_EXPAND_FILL
	slider.size_flags_vertical = SIZE_SHRINK_CENTER
	slider.step = 1.0 if limits[1] > 10.0 else 0.05
	slider.min_value = limits[0]
	slider.max_value = limits[1]
	slider.value = value
	var show_value := func(shown: float) -> void:
		number.text = "  " + String.num(shown, 2).trim_suffix(".0")
	show_value.call(value)
	slider.value_changed.connect(show_value)
	slider.value_changed.connect(on_change)
	for control: Control in [label, slider, number]:
		row.add_child(control)
	add_row(row)
