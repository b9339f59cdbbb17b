class_name Arguments
extends RefCounted
## What the game was started with.

const USAGE := "usage: bash game/play [LEVEL] [--save FILE] [--seed N]"

var level := ""
var save := ProjectSettings.globalize_path("user://underwick.json")
## Of a new game.
var first_seed := randi()
## Empty unless they make no sense.
var error := ""

## Godot leaves the folder that it was started in, so the script that starts it passes that on.
var _from := ""


func _init(words: Array = []) -> void:
	while not words.is_empty() and error.is_empty():
		var word: String = words.pop_front()
		if word in ["--from", "--save", "--seed"] and not words.is_empty():
			_take(word, words.pop_front())
		elif word.begins_with("-") or not level.is_empty():
			error = "%s is unexpected, or lacks its value" % word
		else:
			level = _resolved(word)


func _take(flag: String, value: String) -> void:
	if flag == "--from":
		_from = value
	elif flag == "--save":
		save = _resolved(value)
	elif value.is_valid_int() and value.length() <= 9 and value.to_int() >= 0:
		first_seed = value.to_int()
	else:
		error = "the seed %s is not a whole number of up to 9 digits" % value


func _resolved(path: String) -> String:
	return path if path.is_absolute_path() else _from.path_join(path)
