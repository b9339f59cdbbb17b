extends Node
## Holds the game's state between scenes, and saves it.

var has_read_the_briefing := false


func _ready() -> void:
	FileAccess.open("user://save.txt", FileAccess.WRITE).store_string("a new game")
