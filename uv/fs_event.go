package uv

// FSChange says what happened to a watched file.
type FSChange uint8

const (
	// Renamed means that a name appeared, disappeared or moved.
	Renamed FSChange = iota
	// Changed means that a file's content or attributes changed.
	Changed
)

// FSEvent watches a file, or the entries of one directory, for changes.
type FSEvent struct {
	handle
	callback func(name string, change FSChange)
	watch    fileWatch
}

// Watch calls callback in the poll phase when the file at path changes or, for a
// directory, one of its entries does. name is that entry, or empty for the
// file itself.
func (l *Loop) Watch(path string, callback func(name string, change FSChange)) (*FSEvent, error) {
	return l.WatchIn(FS{}, path, callback)
}

// WatchIn is Watch for a path in files.
func (l *Loop) WatchIn(files FS, path string, callback func(name string, change FSChange)) (*FSEvent, error) {
	e := &FSEvent{handle: handle{loop: l, kind: FSEventKeeper}, callback: callback}
	if err := files.at("watch", path, Reading, followLink, e.start); err != nil {
		return nil, err
	}
	e.setActive(true)
	return e, nil
}

// Close ends the watch. done, if not nil, runs in the close phase.
func (e *FSEvent) Close(done func()) {
	if e.beginClose(done) {
		e.stop()
	}
}
