extends "bot.gd"
## A benchmark that times whole frames, in the yard and in a dungeon of 30 rooms. Each frame has one
## physics step.

const DEPTH_OF_30_ROOMS := 12
const DIFFICULTY := 0.6

## The duration of each frame, in microseconds.
var _frame_times: Array[int] = []
## When the current frame started, in microseconds, or 0 between frames.
var _frame_start := 0


# The bot acts between the physics_frame signal and the first node's _physics_process(). A frame is
# timed from the latter to the next signal, which leaves the bot's own work out.
func _ready() -> void:
	process_physics_priority = -1000
	get_tree().physics_frame.connect(_end_the_frame)


func _physics_process(_delta: float) -> void:
	_frame_start = Time.get_ticks_usec()


func _end_the_frame() -> void:
	if _frame_start > 0:
		_frame_times.append(Time.get_ticks_usec() - _frame_start)
	_frame_start = 0


func measure_frames() -> void:
	print("| Scene | Frames | Mean, ms | 99th percentile | Worst |\n|---|--:|--:|--:|--:|")
	await _measure("The engine, with no game", wait.bind(60.0))
	await launch()
	await _measure("The yard", walk_to.bind(Vector2(30.0, -4.0)))
	await _enter_large_dungeon()
	tap("hint")
	await _measure("Following the plan", follow.bind(main.location.hint.answer.steps))
	await _enter_large_dungeon()
	get_tree().physics_frame.connect(_resupply)
	await _measure("Clearing it by force", clear_by_force)
	assert(main.rules.get_raid().standing == 0)


func _enter_large_dungeon() -> void:
	await main.go_home()
	while main.rules.get_order().depth <= DEPTH_OF_30_ROOMS:
		main.rules.enter("dungeon", [])
		main.rules.leave(true, 0.0)
	main.rules.set_difficulty(DIFFICULTY)
	assert(main.rules.get_order().dungeon.rooms == 30)
	await main.descend()
	await wait(0.1)


## Keeps the player alive and supplied with ammunition.
func _resupply() -> void:
	main.rules.heal(100.0)
	if player.state.spare < 30:
		main.rules.pick_up("ammunition")


## Runs [param play], and prints its frame times as a row of a Markdown table.
func _measure(scene: String, play: Callable) -> void:
	await get_tree().process_frame
	await get_tree().process_frame
	_frame_times = []
	await play.call()
	_frame_times.sort()
	var mean: float = (
		_frame_times.reduce(func(a: int, b: int) -> int: return a + b) / float(_frame_times.size())
	)
	if main != null and main.location is Dungeon:
		scene += ", %d guards" % main.location.enemies.size()
	var figures := [
		mean / 1e3, _frame_times[int(0.99 * _frame_times.size())] / 1e3, _frame_times[-1] / 1e3
	]
	print("| %s | %d | %.2f | %.2f | %.2f |" % ([scene, _frame_times.size()] + figures))
