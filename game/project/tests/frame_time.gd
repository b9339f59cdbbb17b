extends "bot.gd"
## Times whole frames in a dungeon of 30 rooms. Each has one step of physics.

const DEPTH_OF_30_ROOMS := 12
const DIFFICULTY := 0.6

var _times: Array[int] = []
var _began := 0


# The bot plays between the signal of a physics frame and the first node's step, which is left out.
func _ready() -> void:
	process_physics_priority = -1000
	get_tree().physics_frame.connect(_end_the_frame)


func _physics_process(_delta: float) -> void:
	_began = Time.get_ticks_usec()


func _end_the_frame() -> void:
	if _began > 0:
		_times.append(Time.get_ticks_usec() - _began)
	_began = 0


func measure_frames() -> void:
	print("| Scene | Frames | Mean, ms | 99th percentile | Worst |\n|---|--:|--:|--:|--:|")
	await _time("The engine, with no game", wait.bind(60.0))
	await launch()
	await _time("The yard", walk_to.bind(Vector2(30.0, -4.0)))
	await _descend()
	tap("hint")
	await _time("Following the plan", follow.bind(main.place.hint.answer.steps))
	await _descend()
	get_tree().physics_frame.connect(_keep_him_fighting)
	await _time("Clearing it by force", clear_by_force)
	assert(main.rules.get_raid().standing == 0)


func _descend() -> void:
	await main.go_home()
	while main.rules.get_order().depth <= DEPTH_OF_30_ROOMS:
		main.rules.enter("dungeon", [])
		main.rules.leave(true, 0.0)
	main.rules.set_difficulty(DIFFICULTY)
	assert(main.rules.get_order().dungeon.rooms == 30)
	await main.descend()
	await wait(0.1)


func _keep_him_fighting() -> void:
	main.rules.heal(100.0)
	if player.state.spare < 30:
		main.rules.pick_up("ammunition")


func _time(scene: String, play: Callable) -> void:
	await get_tree().process_frame
	await get_tree().process_frame
	_times = []
	await play.call()
	_times.sort()
	var mean: float = (
		_times.reduce(func(a: int, b: int) -> int: return a + b) / float(_times.size())
	)
	if main != null and main.place is Dungeon:
		scene += ", %d guards" % main.place.enemies.size()
	var figures := [mean / 1e3, _times[int(0.99 * _times.size())] / 1e3, _times[-1] / 1e3]
	print("| %s | %d | %.2f | %.2f | %.2f |" % ([scene, _times.size()] + figures))
