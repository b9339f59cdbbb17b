@tool
extends EditorPlugin
## Adds "Check stealth" to the 2D and 3D toolbars and to the Tools menu.

const Check := preload("check.gd")
const ACTION := "Check stealth"
const TOOLBARS: Array[CustomControlContainer] = [
	CONTAINER_CANVAS_EDITOR_MENU, CONTAINER_SPATIAL_EDITOR_MENU
]

var _buttons: Array[Button] = []
var _report := TextEdit.new()
var _check: Check


func _enter_tree() -> void:
	for toolbar in TOOLBARS:
		var button := Button.new()
		button.text = ACTION
		button.tooltip_text = "Asks ghostrun whether this scene can be beaten unseen."
		button.flat = true
		button.pressed.connect(check_the_open_scene)
		add_control_to_container(toolbar, button)
		_buttons.append(button)
	add_tool_menu_item(ACTION, check_the_open_scene)
	_report.editable = false
	_report.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	_report.custom_minimum_size.y = 150.0 * EditorInterface.get_editor_scale()
	_report.add_theme_color_override("font_readonly_color", _report.get_theme_color("font_color"))
	add_control_to_bottom_panel(_report, "ghostrun")
	scene_changed.connect(_forget.unbind(1))
	get_undo_redo().version_changed.connect(_forget)
	get_undo_redo().history_changed.connect(_forget)


func _exit_tree() -> void:
	_forget()
	for index in _buttons.size():
		remove_control_from_container(TOOLBARS[index], _buttons[index])
		_buttons[index].queue_free()
	remove_tool_menu_item(ACTION)
	remove_control_from_bottom_panel(_report)
	_report.queue_free()


func check_the_open_scene() -> void:
	_forget()
	make_bottom_panel_item_visible(_report)
	var scene := EditorInterface.get_edited_scene_root()
	_report.text = "Open a scene first." if scene == null else "Checking..."
	if scene == null:
		return
	# With no level node it is the file that is read.
	var is_unsaved := scene.scene_file_path.is_empty()
	if not is_unsaved and scene.find_children("*", "GhostrunLevel", true, false).is_empty():
		EditorInterface.save_scene()
	_check = Check.new()
	_check.answered.connect(
		func(_answer: Dictionary, report: String) -> void: _report.text = report
	)
	scene.add_child(_check, false, Node.INTERNAL_MODE_BACK)


## A verdict is about the scene as it was, so any edit takes it away.
func _forget() -> void:
	if is_instance_valid(_check):
		_check.queue_free()
		_report.text = "The scene has changed. Check it again."
	_check = null
