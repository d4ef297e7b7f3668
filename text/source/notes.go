package source

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Skip reports whether an error from [Open] is a reason to skip the file, and if so notes it.
func (l *Listing) Skip(e Entry, err error) bool {
	refused, ok := errors.AsType[refusal](err)
	if !ok || !e.Found {
		return false
	}
	l.Note(refused.note, e.Name())
	return true
}

// Note records something to tell the user about a file.
func (l *Listing) Note(what, name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.notes[what] = append(l.notes[what], name)
}

// NotesByKind returns the files that each note is about.
func (l *Listing) NotesByKind() map[string][]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.notes)
}

// Notes returns each note once, with the first files that it is about.
func (l *Listing) Notes() (notes []string) {
	const shown = 5
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, what := range slices.Sorted(maps.Keys(l.notes)) {
		names := slices.Sorted(slices.Values(l.notes[what]))
		if len(names) > shown {
			names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
		}
		notes = append(notes, what+": "+strings.Join(names, ", "))
	}
	return notes
}

// TextColumns is [Table.TextColumns], with a note if the column was not named.
func (l *Listing) TextColumns(e Entry, t *Table, names []string) ([]int, error) {
	columns, err := t.TextColumns(names)
	if err == nil && len(names) == 0 && t.textColumn == "" {
		l.Note("reading column "+t.label(columns[0])+", the only one of text, in", e.Name())
	}
	return columns, err
}

// NoteCount records how often something happened in a file, if it did.
func (l *Listing) NoteCount(what string, e Entry, n int64) {
	if n > 0 {
		l.Note(what, fmt.Sprintf("%d in %s", n, e.Name()))
	}
}
