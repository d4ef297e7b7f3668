package wordloom_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wordloom/wordloom"
)

func TestAListThatComesAgainIsKnownByItsContent(t *testing.T) {
	m, path := royals(), filepath.Join(t.TempDir(), "list.txt")
	notes := 0
	ctx := wordloom.WithMonitor(t.Context(), wordloom.Monitor{Note: func(string) { notes++ }})
	for i, want := range []string{"woman", "woman", "queen"} {
		if err := os.WriteFile(path, []byte(want+"\nzzz\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		near, err := m.Similar(ctx, wordloom.Query{Plus: []string{"king"}, Among: &wordloom.Among{File: path}})
		if err != nil || len(near) != 1 || near[0].Word != want || notes != i+1 {
			t.Fatalf("query %d: got %v, %v and %d notes, want %s", i, near, err, notes, want)
		}
	}
	for want, words := range [][]string{{"manwoman"}, {"man"}, {"man", "woman"}} {
		near, err := m.Similar(ctx, wordloom.Query{Plus: []string{"king"}, Among: &wordloom.Among{Words: words}})
		if err != nil || len(near) != want {
			t.Errorf("among %q: got %v, %v", words, near, err)
		}
	}
}
