extends Node
## Moves its parent, a CharacterBody2D or a CharacterBody3D, with the arrow keys. Enter performs the
## available action, such as a take-down, and Escape makes a noise.

@export var level: GhostrunLevel
@export var noise: GhostrunNoise


func _ready() -> void:
	await level.started
	level.finished.connect(print.bind("You made it."))
	for guard in level.guards:
		guard.state_changed.connect(func(state: StringName) -> void: print(guard.id, ": ", state))


func _physics_process(_delta: float) -> void:
	var body := get_parent()
	var velocity := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * level.player_speed
	if body is CharacterBody3D:
		body.velocity = Vector3(velocity.x, 0.0, velocity.y)
	else:
		body.velocity = velocity
	body.move_and_slide()
	if Input.is_action_just_pressed("ui_accept"):
		level.act()
	if Input.is_action_just_pressed("ui_cancel"):
		noise.sound()
