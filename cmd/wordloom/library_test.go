package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/testenv"
)

func TestTheLibraryWritesTheSameBytes(t *testing.T) {
	text := testenv.Topics(300)
	var log, labelled strings.Builder
	log.WriteString("user,item\n")
	for user, line := range strings.Split(strings.TrimSpace(text), "\n") {
		for item := range strings.FieldsSeq(line) {
			log.WriteString("u" + string(rune('A'+user%26)) + string(rune('a'+user/26)) + "," + item + "\n")
		}
		labelled.WriteString("__label__" + string(rune('a'+len(line)%3)) + " " + line + "\n")
	}
	type run struct {
		file, content, flags string
		options              wordloom.Options
	}
	runs := map[string]run{
		"log": {"log.csv", log.String(), "--column item --group-by user", wordloom.Options{Column: []string{"item"}, GroupBy: "user"}},
	}
	for _, kind := range wordloom.Kinds() {
		r := run{"text.txt", text, kind.Name, wordloom.Options{Kind: kind.Name}}
		if slices.Contains(kind.Options, "hidden") { // a language model would take a while
			r.flags += " --epochs 1"
			r.options.Epochs = 1
		}
		if kind.Name == "classifier" {
			r.content = labelled.String()
		}
		runs["kind "+kind.Name] = r
	}
	for name, r := range runs {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			input := testenv.WriteFile(t, dir, r.file, r.content)
			fromShell, fromGo := filepath.Join(dir, "shell.wl"), filepath.Join(dir, "go.wl")
			testenv.Run(t, "wordloom", append(strings.Fields("train "+r.flags), input, "-o", fromShell)...)
			m := testenv.Must(wordloom.Train(t.Context(), wordloom.Files(input), r.options))(t)
			testenv.Check(t, m.Save(t.Context(), fromGo))
			if !bytes.Equal(testenv.Must(os.ReadFile(fromShell))(t), testenv.Must(os.ReadFile(fromGo))(t)) {
				t.Error("the files differ")
			}
		})
	}
}
