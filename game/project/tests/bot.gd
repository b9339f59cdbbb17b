extends "fixture.gd"
## A scripted player for tests. It plays only through the keyboard and the mouse.

## The turn for each pixel of mouse movement, in radians, at the default sensitivity.
const RADIANS_PER_PIXEL := deg_to_rad(0.12)


## Moves the mouse so that the player looks at [param target].
func look_at(target: Vector3) -> void:
	var direction := target - player.eye_transform().origin
	var look := main.rules.get_look()
	var yaw := -Location.to_2d(direction).angle() - PI / 2.0
	var pitch := atan2(direction.y, Location.to_2d(direction).length())
	var motion := InputEventMouseMotion.new()
	motion.screen_relative = (
		-Vector2(angle_difference(look.y, yaw), pitch - look.x) / RADIANS_PER_PIXEL
	)
	send(motion)


## Walks straight towards [param target] for one frame, without overshooting.
func step_towards(target: Vector2) -> void:
	var info := main.location.map.get_player()
	var speed: float = info.carry_speed if main.location.level.carried != null else info.speed
	var distance := player_position().distance_to(target)
	if distance > 1e-3:
		look_at(Location.to_3d(target, player.eye_transform().origin.y))
		Input.action_press("forward", minf(distance / (speed * TICK), 1.0))
	await tick()
	Input.action_release("forward")


## Walks for one frame along the shortest path to [param target].
func advance_on(target: Vector2) -> void:
	var path: PackedVector2Array = main.location.level.find_path(player_position(), target).points
	var ahead := Array(path).filter(
		func(point: Vector2) -> bool: return point.distance_to(player_position()) > 0.06
	)
	await step_towards(ahead[0] if not ahead.is_empty() else target)


## Walks until [param target] is within [param gap] metres, or until a menu opens.
func walk_to(target: Vector2, gap := 0.1) -> void:
	for _frame in roundi(120.0 / TICK):
		if main.menus.visible or player_position().distance_to(target) <= gap:
			return
		await advance_on(target)
	assert(false, "the bot is stuck at %s on its way to %s" % [player_position(), target])


func use(thing: Node3D, gap := 2.0) -> void:
	await walk_to(Location.to_2d(thing.position), gap)
	look_at(thing.position + Vector3.UP)
	tap("use")
	await tick()


func go_through_the_gate() -> void:
	await walk_to(main.location.map.get_objects()[0].at)


## Plays a plan. The bot stops at each step, so that it cuts no corner, and makes up the lost time
## in the plan's waits.
func follow(steps: Array) -> void:
	var level := main.location.level
	for index in range(1, steps.size()):
		var step: Dictionary = steps[index]
		var is_overdue := func() -> bool: return level.get_time() > step.t + 1.0
		while (
			level.get_time() + TICK / 2.0 < step.t or player_position().distance_to(step.at) > 0.1
		):
			if main.menus.visible or is_overdue.call():
				assert(
					main.menus.visible, "the bot is at %s and not at %s" % [player_position(), step]
				)
				return
			var on_time := Hint.position_at(steps, level.get_time() + TICK)
			await step_towards(on_time if level.get_time() + TICK < step.t else step.at)
		if "action" in step:
			await _perform_action(step)


## Destroys every sentry. The bot shoots the nearest visible one, or else walks to the nearest one.
func clear_by_force() -> void:
	for _frame in roundi(600.0 / TICK):
		var standing: Array = main.location.enemies.filter(
			func(enemy: Enemy) -> bool: return enemy.kind != &"eye" and enemy.guard.state != &"down"
		)
		if standing.is_empty() or main.menus.visible:
			break
		var distance := func(enemy: Enemy) -> float:
			return player.position.distance_to(enemy.global_position)
		standing.sort_custom(
			func(a: Enemy, b: Enemy) -> bool: return distance.call(a) < distance.call(b)
		)
		var visible_enemies := standing.filter(
			func(enemy: Enemy) -> bool:
				return main.location.is_clear(player.eye_transform().origin, enemy.global_position)
		)
		release_all()
		if visible_enemies.is_empty():
			if player.state.loaded < 16:
				Input.action_press("reload")
			await advance_on(Location.to_2d(standing[0].global_position))
		else:
			look_at(visible_enemies[0].global_position)
			Input.action_press("aim")
			Input.action_press("fire")
			await tick()
	release_all()


## Performs the action of a plan's step.
func _perform_action(step: Dictionary) -> void:
	var level := main.location.level
	# The bot may be a frame late, and a walking guard has then moved on, so catch up first.
	for guard in level.guards:
		for _frame: int in 20 if guard.id == step.get("guard") else 0:
			if level.get_deed().get("guard") != guard:
				await step_towards(Location.to_2d(guard.body.position))
	assert(not level.get_deed().is_empty(), "nothing can be done at %s" % step)
	tap("use")
