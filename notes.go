package wordloom

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom/internal/display"
)

func notef(ctx context.Context, format string, args ...any) {
	if hear := monitorOf(ctx).Note; hear != nil {
		hear(fmt.Sprintf(format, args...))
	}
}

func noteAll(ctx context.Context, notes []string) {
	for _, note := range notes {
		notef(ctx, "%s", note)
	}
}

func comma[T int | int64](n T) string { return humanize.Comma(int64(n)) }

// abridge lists the first few words.
func abridge(words []string) string { return display.Abridge(words, 12) }

// leftOut counts some rows, and keeps the first for a note.
type leftOut struct {
	count int
	first string
}

func (l *leftOut) add(row Document) {
	l.count++
	switch {
	case l.count > 1:
	case row.Place.Number > 0:
		l.first = row.Place.String()
	default:
		l.first = fmt.Sprintf("row %.40s", row.ID)
	}
}

func (l *leftOut) note(ctx context.Context, rows int, what string) {
	if l.count > 0 {
		notef(ctx, "%s of %s rows %s; the first is %s", comma(l.count), comma(rows), what, l.first)
	}
}
