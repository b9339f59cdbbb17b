extends SceneTree
## The main loop of a game that ghostrun runs. It reads a request, lets a job follow the scene
## frame by frame, and writes the job's reply.
##
## The two arguments are the paths of the request and of the reply. Both files are JSON.

const Snippets := preload("snippets.gd")
## The game may stay paused for this many seconds in all.
const MAX_PAUSE := 30.0

var _request: Dictionary
var _reply_path: String
## A job has `step(time, delta) -> Dictionary`, which returns the reply once it has one, and
## `interrupted(time, cause) -> Dictionary`.
var _job: RefCounted
var _scene: Node
## The number of physics frames for which the game has run, and for which it has been paused.
var _frames := 0
var _paused_frames := 0
var _has_replied := false


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	_request = JSON.parse_string(FileAccess.get_file_as_string(arguments[0]))
	_reply_path = arguments[1]
	_scene = current_scene
	if not _request.home in OS.get_user_data_dir():
		# Nothing has entered the tree yet, so none of the game's code gets to touch a save.
		for child: Node in root.get_children():
			child.free()
		_reply({"failure": "shared_saves"})
		return
	_keep_navigation_in_step()
	# Nodes get ready in the order in which they were added, so this one is ready after the
	# autoloads and before the scene. None of them is in the tree yet.
	var hook := Node.new()
	hook.ready.connect(_run_setup)
	root.remove_child(_scene)
	root.add_child(hook)
	root.add_child(_scene)
	var folder: String = get_script().resource_path.get_base_dir()
	_job = load(folder.path_join(_request.job + ".gd")).new(self, _request)
	physics_frame.connect(_step)


func _finalize() -> void:
	if _job != null and not _has_replied:
		_reply(_job.interrupted(_time(), "the game quit"))


## Godot builds its navigation maps on another thread. The game runs so fast here that a guard would
## wait many frames for them, and not the same number in each run.
func _keep_navigation_in_step() -> void:
	ProjectSettings.set_setting("navigation/world/map_use_async_iterations", false)
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)
	for dimension: String in ["2D", "3D"]:
		var server := Engine.get_singleton("NavigationServer" + dimension)
		for map: RID in server.get_maps():
			server.map_set_use_async_iterations(map, false)
		# Regions have a thread of their own since Godot 4.5.
		if server.has_method("region_set_use_async_iterations"):
			for region: Node in root.find_children(
				"*", "NavigationRegion" + dimension, true, false
			):
				server.region_set_use_async_iterations(region.get_rid(), false)


func _run_setup() -> void:
	var setup: RefCounted = Snippets.compile(_request.before, self)
	if setup == null:
		_reply({"failure": "bad_snippet", "key": "before"})
	else:
		setup.run(null, null, null)


## Runs at the start of each physics frame, before any node does.
func _step() -> void:
	var delta := 1.0 / Engine.physics_ticks_per_second
	if _has_replied:
		return
	if not is_instance_valid(_scene) or current_scene != _scene:
		_reply(_job.interrupted(_time(), "the game changed or reloaded the scene"))
	elif paused:
		_paused_frames += 1
		if _paused_frames * delta > MAX_PAUSE:
			_reply(_job.interrupted(_time(), "the game stayed paused"))
	else:
		var reply: Dictionary = _job.step(_time(), delta)
		_frames += 1
		if not reply.is_empty():
			_reply(reply)


func _time() -> float:
	return float(_frames) / Engine.physics_ticks_per_second


func _reply(reply: Dictionary) -> void:
	_has_replied = true
	var file := FileAccess.open(_reply_path, FileAccess.WRITE)
	file.store_string(JSON.stringify(reply, "", false, true))
	file.close()
	quit()
