package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// walker lists folders. It follows links, but to each file and folder only once.
type walker struct {
	*Listing
	include patterns
	outputs map[fileID]bool
	seen    map[fileID]bool

	root  string   // the folder that the user named
	links []string // within root, yet to be followed
}

func newWalker(l *Listing, opts Options) *walker {
	w := &walker{Listing: l, include: opts.Include, outputs: map[fileID]bool{}, seen: map[fileID]bool{}}
	for _, path := range opts.Outputs {
		if info, err := os.Stat(path); err == nil {
			w.outputs[identify(path, info)] = true
		}
	}
	return w
}

// addFolder lists a folder's files in name order. Links are followed last, so
// that a file goes by its own name if it has one there.
func (w *walker) addFolder(root string, info fs.FileInfo) error {
	w.root = root
	w.links = nil
	before := len(w.Entries)
	if err := w.walk("", info); err != nil {
		return err
	}
	for i := 0; i < len(w.links); i++ { // a linked folder may add more
		if err := w.visit(w.links[i]); err != nil {
			return err
		}
	}
	if len(w.links) > 0 {
		slices.SortFunc(w.Entries[before:], func(a, b Entry) int { return comparePaths(filepath.ToSlash(a.Path), filepath.ToSlash(b.Path)) })
	}
	return nil
}

// comparePaths orders paths with slashes as a walk would meet them.
func comparePaths(a, b string) int {
	return strings.Compare(strings.ReplaceAll(a, "/", "\x00"), strings.ReplaceAll(b, "/", "\x00"))
}

// walk lists the folder at a relative path within the root.
func (w *walker) walk(within string, info fs.FileInfo) error {
	folder := filepath.Join(w.root, within)
	if !w.isFirstVisit(folder, info) {
		return nil
	}
	children, err := os.ReadDir(folder)
	if err != nil {
		return readError(folder, err)
	}
	for _, child := range children {
		relative := filepath.Join(within, child.Name())
		switch note := w.include.passOver(child.Name()); {
		case note != "":
			w.Note(note, filepath.Join(w.root, relative))
		case child.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, relative)
		default:
			if err := w.visit(relative); err != nil {
				return err
			}
		}
	}
	return nil
}

// visit lists the file or folder at a relative path within the root.
func (w *walker) visit(relative string) error {
	path := filepath.Join(w.root, relative)
	info, err := os.Stat(path)
	switch {
	case err == nil && len(w.outputs) > 0 && w.outputs[identify(path, info)]:
	case err == nil && info.IsDir():
		return w.walk(relative, info)
	case !w.include.match(relative):
	case err != nil:
		return readError(path, err)
	case !info.Mode().IsRegular():
		w.Note(notTextNote, path)
	case isKeysOfVectors(path):
		w.Note(vectorsNote, path)
	case w.isFirstVisit(path, info):
		w.add(Entry{Path: path, Size: info.Size(), Found: true})
	}
	return nil
}

func (w *walker) isFirstVisit(path string, info fs.FileInfo) bool {
	id := identify(path, info)
	if w.seen[id] {
		w.Note("skipped as already read under another name", path)
		return false
	}
	w.seen[id] = true
	return true
}

// isKeysOfVectors knows the list of words that is written beside a matrix.
func isKeysOfVectors(path string) bool {
	for _, pair := range [][2]string{{".words.txt", ".npy"}, {".words.txt", ".mtx"}, {".metadata.tsv", ".tsv"}, {"metadata.tsv", "vectors.tsv"}} {
		if stem, ok := strings.CutSuffix(path, pair[0]); ok {
			if _, err := os.Stat(stem + pair[1]); err == nil {
				return true
			}
		}
	}
	return false
}

// patterns is [Options.Include].
type patterns []string

// match matches a path or its last name in any case, as Windows and macOS do.
// Without patterns, every path matches.
func (p patterns) match(relative string) bool {
	relative = strings.ToLower(relative)
	return len(p) == 0 || slices.ContainsFunc(p, func(pattern string) bool {
		pattern = filepath.FromSlash(strings.TrimPrefix(strings.ToLower(pattern), "**/"))
		byName, _ := filepath.Match(pattern, filepath.Base(relative))
		byPath, _ := filepath.Match(pattern, relative)
		return byName || byPath
	})
}

// passOver returns the note for a file or folder whose name says that it holds no data, or "".
func (p patterns) passOver(name string) string {
	// Hadoop and Spark name their side files so, but _key=value is a partition.
	underscored := func(name string) bool { return strings.HasPrefix(name, "_") && !strings.Contains(name, "=") }
	switch {
	case strings.HasPrefix(name, "."), name == "__MACOSX":
		return "skipped as hidden"
	case underscored(name) && !slices.ContainsFunc(p, underscored):
		return "skipped for the _ that starts the name (name such a file or folder to read it)"
	default:
		return ""
	}
}
