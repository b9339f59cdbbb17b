extends RefCounted
## Writes a level file by the rule of the `ghostrun` command: never over a user's own work.
##
## The file's `meta` gets a stamp with a hash of the rest, which shows whether it has been edited.

const META := '\n  "meta": {'
const STAMP := '"fingerprint": "ghostrun scene %s", '
const HASH_DIGITS := 16


## Returns why the file was not written, or an empty text if it was.
static func write(path: String, json: String, force: bool) -> String:
	var text := _stamped(json)
	if not force and FileAccess.file_exists(path) and not _may_replace(path, text):
		return (
			"%s already exists, and is not as this command left it\n" % path
			+ "help: write somewhere else, or add --force to replace it"
		)
	var file := FileAccess.open(path, FileAccess.WRITE)
	return "" if file != null and file.store_string(text) else "%s cannot be written" % path


static func _may_replace(path: String, text: String) -> bool:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return false
	# Git may add carriage returns when it checks a file out.
	var old := file.get_as_text().replace("\r", "")
	var unstamped := RegEx.create_from_string(STAMP % "[0-9a-f]+").sub(old, "")
	var is_unedited := unstamped != old and _stamped(unstamped) == old
	return file.get_length() == 0 or old == text or is_unedited


## A level that the scene reads from a file of the user's may have no room for a stamp.
static func _stamped(json: String) -> String:
	if json.contains(META + "}") or json.contains('"fingerprint":'):
		return json
	return json.replace(META, META + STAMP % json.sha256_text().left(HASH_DIGITS))
