//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

func TestAMatrixOnDiskReportsAFullDiskAndVanishesAfterAKill(t *testing.T) {
	dir, scratch, r := t.TempDir(), t.TempDir(), rand.New(rand.NewPCG(1, 2))
	var text strings.Builder // 0.2 MB of ids, and 10 MB of counts
	for range 50_000 {
		fmt.Fprintf(&text, "w%d ", r.IntN(3000))
	}
	testenv.WriteFile(t, dir, "words.txt", text.String())
	train := func(before, kind string) *exec.Cmd {
		cmd := exec.Command("sh", "-c", before+"exec wordloom train "+kind+" words.txt --window 15 --memory 8MB -o out.wl")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+scratch)
		return cmd
	}
	for _, kind := range []string{"counts", "ppmi", "svd", "glove"} {
		out, err := train(`trap "" XFSZ; ulimit -f 2000; `, kind).CombinedOutput()
		if err == nil || !bytes.Contains(out, []byte("temporary file in "+scratch+": file too large; set TMPDIR")) {
			t.Errorf("%s on a full disk gave %v: %s", kind, err, out)
		}
	}

	cmd := train("", "glove --dim 4 --epochs 100000")
	progress := bufio.NewScanner(testenv.Must(cmd.StderrPipe())(t))
	testenv.Check(t, cmd.Start())
	training := false
	for !training && progress.Scan() {
		training = strings.HasPrefix(progress.Text(), "epoch")
	}
	_, _ = cmd.Process.Kill(), cmd.Wait()
	if left := testenv.Must(os.ReadDir(scratch))(t); !training || len(left) > 0 {
		t.Errorf("training began: %v; left behind: %v", training, left)
	}
}
