package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/display"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/text/source"
)

var errNotASet = errors.New("this is not a test set; give rows of two words and a rating, or of four words, or choose them with `column`")

// Read reads test sets from files and folders, telling their kinds by content.
// Files in folders that are no test sets are skipped. opts override what the files
// imply: the header, the separator, the sheet, the encoding, and the columns, which
// are two words and a rating or the four words of an analogy. The notes say what
// was assumed or skipped.
func Read(ctx context.Context, paths []string, opts source.Options) (sets []Set, notes []string, err error) {
	if n := len(opts.Columns); n != 0 && n != 3 && n != 4 {
		return nil, nil, fmt.Errorf("`column` names %d columns, but must name two words and a rating, or the four words of an analogy", n)
	}
	l := loader{opts: opts}
	if err := l.loadAll(ctx, paths); err != nil {
		return nil, nil, err
	}
	if len(l.skipped) > 0 {
		l.notes = append(l.notes, "skipped, as not test sets: "+display.Abridge(l.skipped, 5))
	}
	return l.sets, l.notes, nil
}

type loader struct {
	opts    source.Options
	sets    []Set
	found   int // counts the sets, and the files that were added to one
	skipped []string
	notes   []string
}

func (l *loader) loadAll(ctx context.Context, paths []string) error {
	for _, path := range paths {
		before := l.found
		if err := l.load(ctx, path, true); err != nil {
			return err
		}
		if l.found == before {
			return fmt.Errorf("%s holds no test set; give files with rows of two words and a rating, or of four words", path)
		}
	}
	// A set goes by its file's name, and its folder's too if the name is not enough.
	uses := map[string]int{}
	for _, set := range l.sets {
		uses[filepath.Base(set.Name)]++
	}
	for i, set := range l.sets {
		name := filepath.Base(set.Name)
		if uses[name] > 1 {
			name = filepath.Base(filepath.Dir(set.Name)) + "/" + name
		}
		l.sets[i].Name = name
	}
	return nil
}

func (l *loader) add(set Set) {
	l.sets = append(l.sets, set)
	l.found++
}

// load reads a file or a folder. named says that the user gave the path, so it may not be skipped.
func (l *loader) load(ctx context.Context, path string, named bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return l.loadFolder(ctx, path, named)
	}
	err := l.loadFile(ctx, path)
	if !named && (errors.Is(err, errNotASet) || errors.Is(err, source.ErrNotText)) {
		l.skipped = append(l.skipped, path)
		return nil
	}
	return err
}

func (l *loader) loadFile(ctx context.Context, path string) error {
	opts := l.opts
	if opts.Encoding == "" {
		opts.Encoding = source.Bytes // only a test set must be UTF-8, and not the README beside it
	}
	rows, err := source.ReadRows(ctx, path, opts)
	if err != nil {
		return err
	}
	if batsFile().MatchString(filepath.Base(path)) {
		return l.addBATS(path, rows)
	}
	p := parser{opts: l.opts}
	items, err := p.parse(rows)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	l.add(Set{path, items})
	if len(p.assumed) > 0 {
		l.notes = append(l.notes, path+": "+strings.Join(p.assumed, "; "))
	}
	return nil
}

func (l *loader) loadFolder(ctx context.Context, dir string, named bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", dir, fileio.Cause(err))
	}
	isPackage := func(name string) bool { return name == semEvalData || name == semEvalGold }
	if named && isPackage(filepath.Base(dir)) {
		return l.loadFolder(ctx, filepath.Join(dir, ".."), false)
	}
	hasSemEval := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isPackage(e.Name()) })
	if hasSemEval {
		set, err := loadSemEval(dir)
		if err != nil {
			return err
		}
		l.add(Set{dir, set})
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || isBATSMetadata(filepath.Join(dir, name)) || hasSemEval && strings.HasPrefix(name, "SemEval-2012") {
			continue
		}
		if err := l.load(ctx, filepath.Join(dir, name), false); err != nil {
			return err
		}
	}
	return nil
}
