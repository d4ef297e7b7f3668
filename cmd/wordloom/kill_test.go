//go:build unix

package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wordloom/wordloom/internal/testenv"
)

// Each command's last word is the file that it writes.
var writers = []string{
	"train skipgram topics.txt --dim 500 --epochs 1 -o out.wl", "convert m.wl out.vec", "convert m.wl out.parquet", "convert m.wl out.npy",
	"retrofit m.wl --lexicon topics.txt -o out.bin", "plot m.wl --method pca -o out.svg", "plot m.wl --top 20 --width 600 --height 400 -o out.png",
	"similar m.wl --all -n 50 -o all.csv", "vector m.wl --table rows.csv --column text -o out.csv", "plot m.wl --method pca -o map.csv",
}

func TestAKillOrAFullDiskLeavesTheOldFileOrTheNew(t *testing.T) {
	dir, r := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	testenv.WriteFile(t, dir, "topics.txt", testenv.Topics(1000))
	testenv.WriteFile(t, dir, "rows.csv", "text\n"+testenv.Topics(100))
	testenv.WriteFile(t, dir, "long.csv", "text\n"+testenv.Topics(5000))
	shell := func(line string) *exec.Cmd {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = dir
		return cmd
	}
	testenv.Check(t, shell("wordloom train skipgram topics.txt --dim 500 --epochs 1 -o m.wl").Run())
	for _, command := range writers {
		name, start := command[strings.LastIndexByte(command, ' ')+1:], time.Now()
		command += " --force" // over the word old
		testenv.Check(t, shell("wordloom "+command).Run())
		content := func() []byte { return testenv.Must(os.ReadFile(filepath.Join(dir, name)))(t) }
		took, whole := time.Since(start), content()
		for range 200 / len(writers) {
			testenv.WriteFile(t, dir, name, "old")
			cmd := shell("exec wordloom " + command)
			testenv.Check(t, cmd.Start())
			time.Sleep(time.Duration((0.3 + 0.8*r.Float64()) * float64(took)))
			_, _ = cmd.Process.Kill(), cmd.Wait() // it may have ended
			if got := content(); string(got) != "old" && !bytes.Equal(got, whole) {
				t.Fatalf("killing %q left %d bytes of %d", command, len(got), len(whole))
			}
		}
		testenv.WriteFile(t, dir, name, "old")
		out, err := shell(`trap "" XFSZ; ulimit -f 4; wordloom ` + command).CombinedOutput()
		if err == nil || string(content()) != "old" || !bytes.Contains(out, []byte("file too large")) {
			t.Errorf("%q on a full disk gave %v: %s", command, err, out)
		}
	}
	if out, _ := shell(`trap "" XFSZ; ulimit -f 4; wordloom vector m.wl --table long.csv -o out.csv --force`).CombinedOutput(); !bytes.Contains(out, []byte("cannot write out.csv")) {
		t.Errorf("a full disk is blamed on something else: %s", out)
	}
}
