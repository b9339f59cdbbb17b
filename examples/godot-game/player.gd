extends CharacterBody2D
## The player, who can move once the briefing has been read.

@export var walk_speed := 160.0

@onready var _is_reading: bool = not Progress.has_read_the_briefing


func _physics_process(_delta: float) -> void:
	if not _is_reading:
		velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * walk_speed
		move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		_is_reading = false
		Progress.has_read_the_briefing = true
