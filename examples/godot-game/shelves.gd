extends Node2D
## Builds the walls and the shelves when the game starts.

const BOXES: Array[Rect2] = [
	Rect2(0, 0, 640, 10),
	Rect2(0, 350, 640, 10),
	Rect2(0, 0, 10, 360),
	Rect2(630, 0, 10, 360),
	Rect2(150, 0, 20, 270),
	Rect2(310, 90, 20, 270),
	Rect2(470, 0, 20, 270),
]


func _ready() -> void:
	for box: Rect2 in BOXES:
		var collider := CollisionShape2D.new()
		collider.shape = RectangleShape2D.new()
		collider.shape.size = box.size
		var body := StaticBody2D.new()
		body.name = "Shelf"
		body.position = box.get_center()
		body.add_child(collider)
		add_child(body, true)
