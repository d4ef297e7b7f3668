// Package looptest checks what every trainer with checkpoints promises.
package looptest

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/train"
)

// Resumes stops a run several times, and compares its file with an unbroken run's.
func Resumes(t *testing.T, run func(context.Context, train.Control) (*embedding.Model, error)) {
	t.Helper()
	var want, got bytes.Buffer
	steps, epochs := 0, 0
	whole := testenv.Must(run(t.Context(), train.Control{Progress: func(train.Progress) { steps++ }}))(t)
	testenv.Check(t, whole.Write(&want))

	checkpoint := train.Checkpoint{Path: filepath.Join(t.TempDir(), "checkpoint"), Resume: true}
	for stops, taken := 0, 0; stops < 10; stops++ {
		ctx, cancel := context.WithCancel(t.Context())
		m, err := run(ctx, train.Control{
			Checkpoint: checkpoint,
			AfterEpoch: func(int, *embedding.Model) error { epochs++; return nil },
			Progress: func(train.Progress) {
				if taken++; taken%(steps/4+1) == 0 {
					cancel()
				}
			},
		})
		if cancel(); errors.Is(err, context.Canceled) {
			continue
		}
		testenv.Check(t, err)
		testenv.Check(t, m.Write(&got))
		if stops == 0 || taken != steps || epochs != len(m.Training().Loss) {
			t.Errorf("%d stops took %d steps of %d, and %d epochs", stops, taken, steps, epochs)
		}
		break
	}
	if !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Errorf("a resumed run of %s %s differs from an unbroken one", whole.Training().Kind, whole.Training().Options)
	}
}
