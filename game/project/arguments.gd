class_name Arguments
extends RefCounted
## The game's command-line arguments.

const USAGE := "usage: bash game/play [LEVEL] [--save FILE] [--seed N]"

## The path of a level file to play, or an empty string.
var level := ""
## The path of the save file.
var save := ProjectSettings.globalize_path("user://underwick.json")
## The seed that a new game uses for its dungeons. A saved game keeps its own seed.
var new_game_seed := randi()
## What is wrong with the arguments, or an empty string.
var error := ""

## The folder that relative paths start from. Godot changes directory at startup, so the `play`
## script passes the original one with --from.
var _working_directory := ""


func _init(words: Array = []) -> void:
	while not words.is_empty() and error.is_empty():
		var word: String = words.pop_front()
		if word in ["--from", "--save", "--seed"] and not words.is_empty():
			_parse_flag(word, words.pop_front())
		elif word.begins_with("-") or not level.is_empty():
			error = "%s is unexpected, or lacks its value" % word
		else:
			level = _absolute_path(word)


func _parse_flag(flag: String, value: String) -> void:
	if flag == "--from":
		_working_directory = value
	elif flag == "--save":
		save = _absolute_path(value)
	elif value.is_valid_int() and value.length() <= 9 and value.to_int() >= 0:
		new_game_seed = value.to_int()
	else:
		error = "the seed %s is not a whole number of up to 9 digits" % value


func _absolute_path(path: String) -> String:
	return path if path.is_absolute_path() else _working_directory.path_join(path)
