package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/wordloom/wordloom/internal/fileio"
)

const stdinPath = "-"

// source is one file to read.
type source struct {
	path string
	// found is set for a file that was found in a folder rather than named.
	// Such a file is skipped, with a note, if it is not text.
	found   bool
	skipped bool
}

// input is all that the user's paths stand for.
type input struct {
	cfg     Config
	sources []source
	hidden  []string
	special []string // neither files nor folders
	size    int64    // in bytes, if known
	read    atomic.Int64
}

func displayName(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return path
}

func findSources(paths []string, cfg Config) (*input, error) {
	if len(paths) == 0 {
		return nil, errors.New("no corpus was given")
	}
	in := &input{cfg: cfg}
	var seen []fs.FileInfo // outputs and enclosing folders, which a walk must not enter
	for _, path := range cfg.Outputs {
		if info, err := os.Stat(path); err == nil {
			seen = append(seen, info)
		}
	}
	sized := true
	for i, path := range paths {
		if path == stdinPath {
			if slices.Contains(paths[:i], stdinPath) {
				return nil, errors.New(`standard input can be read only once; give "-" once`)
			}
			in.sources, sized = append(in.sources, source{path: path}), false
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, readError(path, err)
		}
		if info.IsDir() {
			if err := in.walk(path, append(seen, info)); err != nil {
				return nil, err
			}
			continue
		}
		in.sources = append(in.sources, source{path: path})
		in.size += info.Size()
		sized = sized && info.Mode().IsRegular()
	}
	if !sized {
		in.size = 0
	}
	return in, nil
}

func readError(path string, err error) error {
	return fmt.Errorf("cannot read %s: %w", displayName(path), fileio.Cause(err))
}

// walk adds a folder's files in name order. It follows links, but not in circles.
func (in *input) walk(dir string, seen []fs.FileInfo) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return readError(dir, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") {
			in.hidden = append(in.hidden, path)
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return readError(path, err)
		case slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
		case info.IsDir():
			if err := in.walk(path, append(seen, info)); err != nil {
				return err
			}
		case info.Mode().IsRegular():
			in.sources = append(in.sources, source{path: path, found: true})
			in.size += info.Size()
		default:
			in.special = append(in.special, path)
		}
	}
	return nil
}

func (in *input) skipped() []string {
	var paths []string
	for _, s := range in.sources {
		if s.skipped {
			paths = append(paths, s.path)
		}
	}
	return paths
}

func (in *input) filesRead() int { return len(in.sources) - len(in.skipped()) }

func (in *input) notes() []string {
	var notes []string
	note := func(why string, paths []string) {
		const shown = 5
		if len(paths) > shown {
			paths = append(paths[:shown:shown], fmt.Sprintf("and %d more", len(paths)-shown))
		}
		if len(paths) > 0 {
			notes = append(notes, "skipped as "+why+": "+strings.Join(paths, ", "))
		}
	}
	note("not text", append(in.skipped(), in.special...))
	note("hidden", in.hidden)
	return notes
}

// explain says why a corpus is empty, if files were skipped.
func (in *input) explain(err error) error {
	if notes := in.notes(); errors.Is(err, ErrEmpty) && len(notes) > 0 {
		return fmt.Errorf("%w (%s)", err, strings.Join(notes, "; "))
	}
	return err
}
