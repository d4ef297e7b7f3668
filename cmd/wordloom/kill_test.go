//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wordloom/wordloom/internal/testenv"
)

// Each command's last word is the file that it writes.
var writers = []string{
	"train skipgram topics.txt --dim 500 --epochs 1 -o out.wl", "convert m.wl out.vec", "convert m.wl out.parquet", "convert m.wl out.npy",
	"retrofit m.wl --lexicon topics.txt -o out.bin", "plot m.wl --method pca -o out.svg", "plot m.wl --top 20 --width 600 --height 400 -o out.png",
	"similar m.wl --all -n 50 -o all.csv", "vector m.wl --table rows.csv --column text -o out.csv", "plot m.wl --method pca -o map.csv",
	"vector m.wl --table rows.csv -o rows.npy", "index rows.csv -o docs.wl", "search i.wl --table rows.csv -o found.csv",
	"train classifier labels.csv --column text --label label -o classifier.wl", "predict c.wl --table labels.csv --column text -o guesses.csv",
	"train log.csv --column 2 --group-by 1 --epochs 1 -o items.wl", "recommend m.wl --table log.csv --column 2 --group-by 1 -o next.parquet",
	"align m.wl m.wl -o aligned.wl", "convert m.wl --approximate fast.wl", "convert m.wl --to pgvector rows.tsv",
	"similar m.wl --all --min-score 0 --to solr -o synonyms.txt", "train skipgram topics.txt --dim 20 --epochs 1 --runs 2 -o runs.wl",
}

// dieAtLimit is the variable that on Linux makes a limit on the size of files deadly.
const dieAtLimit = "WORDLOOM_TEST_DIE_AT_LIMIT"

func TestAKillOrAFullDiskLeavesTheOldFileOrTheNew(t *testing.T) {
	dir, r := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	testenv.WriteFile(t, dir, "topics.txt", testenv.Topics(1000))
	testenv.WriteFile(t, dir, "rows.csv", "text\n"+testenv.Topics(100))
	testenv.WriteFile(t, dir, "long.csv", "text\n"+testenv.Topics(5000))
	labels, log := "label,text\n", "user,item\n"
	for i, line := range strings.Split(strings.TrimSpace(testenv.Topics(400)), "\n") {
		words := strings.Fields(line)
		labels += fmt.Sprintf("%.2s,%s\n", words[0], line)
		log += fmt.Sprintf("u%d,%s\nu%[1]d,%[3]s\n", i, words[0], words[1])
	}
	testenv.WriteFile(t, dir, "labels.csv", labels)
	testenv.WriteFile(t, dir, "log.csv", log)
	shell := func(line string) *exec.Cmd {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = dir
		return cmd
	}
	testenv.Check(t, shell("wordloom train skipgram topics.txt --dim 500 --epochs 1 -o m.wl").Run())
	testenv.Check(t, shell("wordloom index rows.csv -o i.wl && wordloom train classifier labels.csv --column text --label label -o c.wl").Run())
	for _, command := range writers {
		name, start := command[strings.LastIndexByte(command, ' ')+1:], time.Now()
		command += " --force" // over the word old
		testenv.Check(t, shell("wordloom "+command).Run())
		content := func() []byte { return testenv.Must(os.ReadFile(filepath.Join(dir, name)))(t) }
		took, whole := time.Since(start), content()
		for range 6 {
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
		// One limit is reached by the first file that is written, and the other just before the output is whole.
		nearlyWhole := (len(whole) - 1) / 512
		for blocks, want := range map[int]string{4: "", nearlyWhole: "cannot write " + name + ": "} {
			out, err := shell(fmt.Sprintf(`trap "" XFSZ; ulimit -f %d; wordloom %s`, blocks, command)).CombinedOutput()
			if err == nil || string(content()) != "old" || !bytes.Contains(out, []byte(want+"file too large")) {
				t.Errorf("%q on a disk of %d blocks gave %v: %s", command, blocks, err, out)
			}
		}
		if runtime.GOOS == "linux" { // a kill by the clock seldom falls within a short write
			cmd := shell(fmt.Sprintf("ulimit -c 0; ulimit -f %d; %s=1 exec wordloom %s", nearlyWhole, dieAtLimit, command))
			err := cmd.Run()
			if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGXFSZ || string(content()) != "old" {
				t.Errorf("killing %q within its write gave %v, and left %d bytes", command, err, len(content()))
			}
		}
	}
	if out, _ := shell(`trap "" XFSZ; ulimit -f 4; wordloom vector m.wl --table long.csv -o out.csv --force`).CombinedOutput(); !bytes.Contains(out, []byte("cannot write out.csv")) {
		t.Errorf("a full disk is blamed on something else: %s", out)
	}
}
