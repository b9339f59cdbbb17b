extends "rig.gd"
## A scripted player, who has only the keys and the mouse.

## Radians for each pixel, at the default sensitivity.
const TURN := deg_to_rad(0.12)


func look_at(target: Vector3) -> void:
	var way := target - player.gaze().origin
	var look := main.rules.get_look()
	var yaw := -Place.flat(way).angle() - PI / 2.0
	var pitch := atan2(way.y, Place.flat(way).length())
	var motion := InputEventMouseMotion.new()
	motion.screen_relative = -Vector2(angle_difference(look.y, yaw), pitch - look.x) / TURN
	send(motion)


## For one frame, and no farther than the target.
func step_towards(target: Vector2) -> void:
	var told := main.place.map.get_player()
	var speed: float = told.carry_speed if main.place.level.carried != null else told.speed
	var distance := here().distance_to(target)
	if distance > 1e-3:
		look_at(Place.lifted(target, player.gaze().origin.y))
		Input.action_press("forward", minf(distance / (speed * TICK), 1.0))
	await tick()
	Input.action_release("forward")


## One frame along the shortest way.
func advance_on(target: Vector2) -> void:
	var way: PackedVector2Array = main.place.level.find_path(here(), target).points
	var ahead := Array(way).filter(func(it: Vector2) -> bool: return it.distance_to(here()) > 0.06)
	await step_towards(ahead[0] if not ahead.is_empty() else target)


## It ends early if a menu opens.
func walk_to(target: Vector2, gap := 0.1) -> void:
	for _frame in roundi(120.0 / TICK):
		if main.menus.visible or here().distance_to(target) <= gap:
			return
		await advance_on(target)
	assert(false, "he is stuck at %s on his way to %s" % [here(), target])


func use(thing: Node3D, gap := 2.0) -> void:
	await walk_to(Place.flat(thing.position), gap)
	look_at(thing.position + Vector3.UP)
	tap("use")
	await tick()


func go_through_the_gate() -> void:
	await walk_to(main.place.map.get_objects()[0].at)


## He stops at each step of the plan, so he cuts no corner, and makes up the time in its waits.
func follow(steps: Array) -> void:
	var level := main.place.level
	for index in range(1, steps.size()):
		var step: Dictionary = steps[index]
		var is_overdue := func() -> bool: return level.get_time() > step.t + 1.0
		while level.get_time() + TICK / 2.0 < step.t or here().distance_to(step.at) > 0.1:
			if main.menus.visible or is_overdue.call():
				assert(main.menus.visible, "he is at %s and not at %s" % [here(), step])
				return
			var on_time := Hint.place_at(steps, level.get_time() + TICK)
			await step_towards(on_time if level.get_time() + TICK < step.t else step.at)
		if "action" in step:
			await _do(step)


## Shoots whoever is in the open, and else goes to the nearest who stands.
func clear_by_force() -> void:
	for _frame in roundi(600.0 / TICK):
		var standing: Array = main.place.enemies.filter(
			func(it: Enemy) -> bool: return it.kind != &"eye" and it.guard.state != &"down"
		)
		if standing.is_empty() or main.menus.visible:
			break
		var distance := func(it: Enemy) -> float:
			return player.position.distance_to(it.global_position)
		standing.sort_custom(
			func(a: Enemy, b: Enemy) -> bool: return distance.call(a) < distance.call(b)
		)
		var marks := standing.filter(
			func(it: Enemy) -> bool:
				return main.place.is_clear(player.gaze().origin, it.global_position)
		)
		let_go()
		if marks.is_empty():
			if player.state.loaded < 16:
				Input.action_press("reload")
			await advance_on(Place.flat(standing[0].global_position))
		else:
			look_at(marks[0].global_position)
			Input.action_press("aim")
			Input.action_press("fire")
			await tick()
	let_go()


func _do(step: Dictionary) -> void:
	var level := main.place.level
	# A frame late, a walking guard has gone on a little.
	for guard in level.guards:
		for _frame: int in 20 if guard.id == step.get("guard") else 0:
			if level.get_deed().get("guard") != guard:
				await step_towards(Place.flat(guard.body.position))
	assert(not level.get_deed().is_empty(), "nothing can be done at %s" % step)
	tap("use")
