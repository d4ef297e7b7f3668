package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/testenv"
)

func TestAZippedFolderOfJapaneseTextIsSearched(t *testing.T) {
	const cats, games = "私は猫の首輪に鈴をつけたのですが、とても静かでした。", "昨日は野球の試合を見に行きました。"
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, member := range [][2]string{
		{"資料/猫.txt", testenv.Must(japanese.ShiftJIS.NewEncoder().String(cats))(t)},
		{norm.NFD.String("資料/ブログ.txt"), "\ufeff" + games + strings.Repeat("\n晴れです。", 90) + "\n終わり"},
		{"__MACOSX/資料/._猫.txt", "\x00\x05\x16\x07"},
	} {
		_, _ = fmt.Fprint(testenv.Must(w.Create(member[0]))(t), member[1])
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	testenv.WriteFile(t, dir, "a.zip", archive.String())
	testenv.WriteFile(t, dir, "plain.txt", games)
	for _, step := range []struct{ command, want, never string }{
		{"index a.zip -o a.wl", "--encoding (such as cp949, shift_jis", "indexed"},
		{"index a.zip plain.txt -o a.wl --encoding shift_jis", "one in UTF-8 needs a byte-order mark", "indexed"},
		{"index a.zip -o a.wl --encoding shift_jis", "indexed 2 documents", "epoch"},
		{"search a.wl 猫 -n 1", cats, games},
		{"search a.wl 野球 -n 1", "a.zip/資料/ブログ.txt", "終わり"},
		{"search a.wl 野球 -n 1 --whole", "終わり", cats},
		{"similar a.wl 猫.txt", `as "a.zip/資料/`, cats},
	} {
		cmd := exec.Command("wordloom", strings.Fields(step.command)...)
		cmd.Dir = dir
		text, _ := cmd.CombinedOutput() // three of them fail
		out := strings.ReplaceAll(string(text), `\資料\`, "/資料/")
		if !strings.Contains(out, step.want) || strings.Contains(out, step.never) || strings.Contains(out, "::") {
			t.Errorf("%s:\n%s", step.command, out)
		}
	}
}

func TestCompareListsEveryMarkedWord(t *testing.T) {
	const words, topics, moved = 600, 20, 30
	vectors := func(moves int) string {
		var text strings.Builder
		for i := range words {
			topic := i % topics
			if i%(words/moved) == i/(words/moved)%topics { // one word of each twenty, from each topic in turn
				topic = (topic + moves) % topics
			}
			fmt.Fprintf(&text, "w%d%s 1%s %.4f\n", i, strings.Repeat(" 0", topic), strings.Repeat(" 0", topics-1-topic), float64(i)/words/10)
		}
		return text.String()
	}
	dir := t.TempDir()
	before, after := testenv.WriteFile(t, dir, "before.txt", vectors(0)), testenv.WriteFile(t, dir, "after.txt", vectors(1))
	marked := func(flags ...string) int {
		var listed []wordloom.Difference
		out := testenv.Run(t, "wordloom", append([]string{"compare", before, after, "--json"}, flags...)...)
		testenv.Check(t, json.Unmarshal([]byte(out), &listed))
		return len(slices.DeleteFunc(listed, func(d wordloom.Difference) bool { return !d.Changed }))
	}
	if all, usual, first := marked("--show", "600"), marked(), marked("--show", "20"); all < moved || usual != all || first != 20 {
		t.Errorf("of %d marked words, it lists %d, and %d with --show 20", all, usual, first)
	}
}

func TestTheServerSuggestsACallThatSuitsItsModel(t *testing.T) {
	log := wordloom.Reader(strings.NewReader("user,item\n" + strings.Repeat("u1,a&b\nu1,c\nu2,a&b\nu2,d\nu2,a&b\n", 5)))
	m := testenv.Must(wordloom.Train(t.Context(), log, wordloom.Options{Column: []string{"item"}, GroupBy: "user", Epochs: 1}))(t)
	if got := firstCall(m); got != "recommend?items=a%26b" {
		t.Error(got)
	}
}
