extends Node
## What the tests share. Lengths are given in metres, and serve both of the example scenes.

const Ground := preload("res://addons/ghostrun/inner/ground.gd")
const SPACES: Array[String] = ["2d", "3d"]
const TICK := 1.0 / 60.0

var scene: Node
var level: GhostrunLevel


## Lays it out, and leaves it to the test to change it and then to begin.
func prepare(space: String) -> void:
	if scene != null:
		scene.free()
	scene = load("res://courtyard_%s.tscn" % space).instantiate()
	level = scene.get_node("GhostrunLevel")
	scene.get_node("Player/Sneak").free()


func begin() -> void:
	add_child(scene)
	await get_tree().process_frame


## Why the level does not start. That is logged too, which would fail the test.
func failure() -> String:
	var reasons := []
	level.failed.connect(reasons.append)
	Engine.print_error_messages = false
	await begin()
	Engine.print_error_messages = true
	return "".join(reasons)


func at(x: float, y: float) -> Vector2:
	return Vector2(x, y) if scene is Node3D else Vector2(36.0, 18.0) + Vector2(x, y) * metre()


func metre() -> float:
	return 1.0 if scene is Node3D else 36.0


func guard(called: String) -> GhostrunGuard:
	return scene.get_node(called + "/GhostrunGuard")


func put(node: String, place: Vector2) -> void:
	Ground.move(scene.get_node(node), place)


func place_of(node: String) -> Vector2:
	return Ground.place_of(scene.get_node(node))


## Moves the player through the physics to a step of a plan.
func walk(step: Dictionary) -> void:
	var player := level.player
	while level.get_time() < step.t:
		var velocity: Vector2 = (
			(step.at - place_of("Player")) / maxf(step.t - level.get_time(), TICK)
		)
		player.velocity = Vector3(velocity.x, 0.0, velocity.y) if player is Node3D else velocity
		player.move_and_slide()
		await get_tree().physics_frame


## The arguments of each emission, as they come.
func record(event: Signal) -> Array:
	var heard := []
	event.connect(func(detail: Variant = true) -> void: heard.append(detail))
	return heard


func until(condition: Callable, seconds: float) -> bool:
	for _frame in roundi(seconds / TICK):
		if condition.call():
			return true
		await get_tree().physics_frame
	return false
