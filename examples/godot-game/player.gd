extends CharacterBody2D
## The player, who can move once the briefing has been read.

@export var walk_speed := 160.0


func _physics_process(_delta: float) -> void:
	if Progress.has_read_the_briefing:
		velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * walk_speed
		move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		Progress.has_read_the_briefing = true
