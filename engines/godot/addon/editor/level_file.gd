extends RefCounted
## Writes a level file without overwriting a user's own work, by the same rule as the `ghostrun`
## command.
##
## The file's `meta` gets a fingerprint, which is a hash of the rest of the text. If the hash does
## not match later, the file has been edited.

## The text after which the fingerprint is inserted.
const META_START := '\n  "meta": {'
const FINGERPRINT := '"fingerprint": "ghostrun scene %s", '
const HASH_DIGITS := 16


## Returns an error message, or an empty string if the file was written.
static func write(path: String, json: String, force: bool) -> String:
	var text := _with_fingerprint(json)
	if not force and FileAccess.file_exists(path) and not _may_replace(path, text):
		return (
			"%s already exists, and is not as this command left it\n" % path
			+ "help: write somewhere else, or add --force to replace it"
		)
	var file := FileAccess.open(path, FileAccess.WRITE)
	return "" if file != null and file.store_string(text) else "%s cannot be written" % path


## Whether the existing file is empty, is equal to [param text], or is unedited earlier output.
static func _may_replace(path: String, text: String) -> bool:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return false
	# Git may add carriage returns when it checks a file out.
	var old := file.get_as_text().replace("\r", "")
	var without_fingerprint := RegEx.create_from_string(FINGERPRINT % "[0-9a-f]+").sub(old, "")
	var is_unedited := without_fingerprint != old and _with_fingerprint(without_fingerprint) == old
	return file.get_length() == 0 or old == text or is_unedited


## Inserts the fingerprint. A level that came from a user's file may have an empty `meta`, no `meta`
## or a fingerprint already, and is then returned unchanged.
static func _with_fingerprint(json: String) -> String:
	if json.contains(META_START + "}") or json.contains('"fingerprint":'):
		return json
	return json.replace(META_START, META_START + FINGERPRINT % json.sha256_text().left(HASH_DIGITS))
