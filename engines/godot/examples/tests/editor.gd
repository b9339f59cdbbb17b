@tool
extends Node
## Presses the add-on's button in the real editor. If the environment variable SCREENSHOTS names a
## folder, it saves screenshots there.


## Returns the editor's visible controls of class [param type] for which [param matches] is true.
func _find_visible(type: String, matches: Callable) -> Array:
	var all := EditorInterface.get_base_control().find_children("*", type, true, false)
	return all.filter(
		func(control: Control) -> bool:
			return control.is_visible_in_tree() and matches.call(control)
	)


func _wait_frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


func in_the_editor() -> void:
	await _wait_frames(30)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _wait_frames(1)
	for dimension: String in ["2D", "3D"]:
		EditorInterface.open_scene_from_path("res://courtyard_%s.tscn" % dimension.to_lower())
		await _wait_frames(10)
		EditorInterface.set_main_screen_editor(dimension)
		await _wait_frames(10)
		await _check_the_scene(dimension)


func _check_the_scene(dimension: String) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var node_count := scene.find_children("*", "", true, false).size()
	(
		_find_visible(
			"Button", func(control: Button) -> bool: return control.text == "Check stealth"
		)[0]
		. pressed
		. emit()
	)
	var report: TextEdit = _find_visible(
		"TextEdit", func(control: TextEdit) -> bool: return control.text == "Checking..."
	)[0]
	while report.text == "Checking...":
		await _wait_frames(1)
	assert(
		report.text.begins_with("It can be beaten") and "take down Porter" in report.text,
		report.text
	)
	assert(scene.find_children("*", "GhostrunSketch", true, false).size() == 1)
	var packed := PackedScene.new()
	packed.pack(scene)
	assert(packed.get_state().get_node_count() == node_count + 1, "the drawing would be saved")
	if OS.has_environment("SCREENSHOTS"):
		EditorInterface.get_selection().clear()
		if scene is Node3D:
			var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
			camera.global_transform = scene.get_node("Camera3D").global_transform
		await _wait_frames(10)
		var picture := get_viewport().get_texture().get_image()
		picture.save_png(OS.get_environment("SCREENSHOTS").path_join("editor-%s.png" % dimension))

	# Any edit must remove the drawing and the verdict.
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Change nothing")
	history.add_do_property(scene, "name", scene.name)
	history.add_undo_property(scene, "name", scene.name)
	history.commit_action()
	await _wait_frames(2)
	assert(
		(
			scene.find_children("*", "GhostrunSketch", true, false).is_empty()
			and "changed" in report.text
		)
	)
