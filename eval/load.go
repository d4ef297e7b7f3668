package eval

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/fileio"
)

// ErrNotASet is returned for a file that is no kind of test set.
var ErrNotASet = errors.New("this is not a test set; give rows of two words and a rating, or of four words")

// Load reads test sets from files and folders, telling their kinds by content.
// Files in folders that are no test sets are returned as skipped.
func Load(paths ...string) (sets []Set, skipped []string, err error) {
	var l loader
	for _, path := range paths {
		before := len(l.sets)
		if err := l.load(path, true); err != nil {
			return nil, nil, err
		}
		if len(l.sets) == before {
			return nil, nil, fmt.Errorf("%s holds no test set; give files with rows of two words and a rating, or of four words", path)
		}
	}
	// A set goes by its file's name, and its folder's too if the name is not enough.
	names := make([]string, len(l.sets))
	for i, set := range l.sets {
		names[i] = filepath.Base(set.Name)
	}
	for i, name := range names {
		if slices.Index(names, name) != i || slices.Contains(names[i+1:], name) {
			name = filepath.Base(filepath.Dir(l.sets[i].Name)) + "/" + name
		}
		l.sets[i].Name = name
	}
	return l.sets, l.skipped, nil
}

type loader struct {
	sets    []Set
	skipped []string
}

func (l *loader) load(path string, named bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
	}
	if info.IsDir() {
		return l.loadFolder(path, named)
	}
	lines, err := fileio.ReadLines(path)
	var items scorer
	if err == nil {
		if items, err = parseSet(lines); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	switch {
	case err == nil:
		l.sets = append(l.sets, Set{path, items})
	case !named && (errors.Is(err, ErrNotASet) || errors.Is(err, fileio.ErrBinary)):
		l.skipped = append(l.skipped, path)
	default:
		return err
	}
	return nil
}

func (l *loader) loadFolder(dir string, named bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", dir, fileio.Cause(err))
	}
	isPackage := func(name string) bool { return name == semEvalData || name == semEvalGold }
	if named && isPackage(filepath.Base(dir)) {
		return l.loadFolder(filepath.Join(dir, ".."), false)
	}
	semEval := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isPackage(e.Name()) })
	if semEval {
		set, err := loadSemEval(dir)
		if err != nil {
			return err
		}
		l.sets = append(l.sets, Set{dir, set})
	}
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && (!semEval || !strings.HasPrefix(name, "SemEval-2012")) {
			if err := l.load(filepath.Join(dir, name), false); err != nil {
				return err
			}
		}
	}
	return nil
}
