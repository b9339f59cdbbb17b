@tool
extends Node
## Presses the add-on's button in the real editor. With SCREENSHOTS set, it keeps pictures there.


func _shown(type: String, is_it: Callable) -> Array:
	var all := EditorInterface.get_base_control().find_children("*", type, true, false)
	return all.filter(func(it: Control) -> bool: return it.is_visible_in_tree() and is_it.call(it))


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


func in_the_editor() -> void:
	await _frames(30)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _frames(1)
	for space: String in ["2D", "3D"]:
		EditorInterface.open_scene_from_path("res://courtyard_%s.tscn" % space.to_lower())
		await _frames(10)
		EditorInterface.set_main_screen_editor(space)
		await _frames(10)
		await _check_the_scene(space)


func _check_the_scene(space: String) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var nodes := scene.find_children("*", "", true, false).size()
	_shown("Button", func(it: Button) -> bool: return it.text == "Check stealth")[0].pressed.emit()
	var report: TextEdit = _shown(
		"TextEdit", func(it: TextEdit) -> bool: return it.text == "Checking..."
	)[0]
	while report.text == "Checking...":
		await _frames(1)
	assert(
		report.text.begins_with("It can be beaten") and "take down Porter" in report.text,
		report.text
	)
	assert(scene.find_children("*", "GhostrunSketch", true, false).size() == 1)
	var packed := PackedScene.new()
	packed.pack(scene)
	assert(packed.get_state().get_node_count() == nodes + 1, "the drawing would be saved")
	if OS.has_environment("SCREENSHOTS"):
		EditorInterface.get_selection().clear()
		if scene is Node3D:
			var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
			camera.global_transform = scene.get_node("Camera3D").global_transform
		await _frames(10)
		var picture := get_viewport().get_texture().get_image()
		picture.save_png(OS.get_environment("SCREENSHOTS").path_join("editor-%s.png" % space))

	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Change nothing")
	history.add_do_property(scene, "name", scene.name)
	history.add_undo_property(scene, "name", scene.name)
	history.commit_action()
	await _frames(2)
	assert(
		(
			scene.find_children("*", "GhostrunSketch", true, false).is_empty()
			and "changed" in report.text
		)
	)
