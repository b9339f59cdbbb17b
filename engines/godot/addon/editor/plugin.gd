@tool
extends EditorPlugin
## The editor plugin. It adds "Check stealth" to the 2D and 3D toolbars and to the Tools menu, and
## shows the report in the bottom panel.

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
	scene_changed.connect(_discard_check.unbind(1))
	get_undo_redo().version_changed.connect(_discard_check)
	get_undo_redo().history_changed.connect(_discard_check)


func _exit_tree() -> void:
	_discard_check()
	for index in _buttons.size():
		remove_control_from_container(TOOLBARS[index], _buttons[index])
		_buttons[index].queue_free()
	remove_tool_menu_item(ACTION)
	remove_control_from_bottom_panel(_report)
	_report.queue_free()


func check_the_open_scene() -> void:
	_discard_check()
	make_bottom_panel_item_visible(_report)
	var scene := EditorInterface.get_edited_scene_root()
	_report.text = "Open a scene first." if scene == null else "Checking..."
	if scene == null:
		return
	# A scene with no GhostrunLevel is imported from its file, so that file must be up to date.
	var is_unsaved := scene.scene_file_path.is_empty()
	if not is_unsaved and scene.find_children("*", "GhostrunLevel", true, false).is_empty():
		EditorInterface.save_scene()
	_check = Check.new()
	_check.answered.connect(
		func(_answer: Dictionary, report: String) -> void: _report.text = report
	)
	scene.add_child(_check, false, Node.INTERNAL_MODE_BACK)


## Removes the check and its drawing. Any edit calls this, because the verdict may then be wrong.
func _discard_check() -> void:
	if is_instance_valid(_check):
		_check.queue_free()
		_report.text = "The scene has changed. Check it again."
	_check = null
