package matrix

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/spool"
	"github.com/wordloom/wordloom/internal/testenv"
)

// scattered returns a matrix with a third of its cells set, but none in every seventh row.
func scattered(rows, width int) *Sparse {
	s, r := &Sparse{Width: width}, rand.New(rand.NewPCG(1, 2))
	for row := range rows {
		for column := range width {
			if row%7 > 0 && r.IntN(3) == 0 {
				s.Add(uint32(column), 1+r.Float32())
			}
		}
		s.EndRow()
	}
	return s
}

func TestAStreamIsTheSameInAnyMemory(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	s := scattered(2000, 1200) // several batches and spans
	want := s.Transpose(1)
	for _, memory := range []int64{0, 3e6, 1e9} {
		transposed := testenv.Must(s.Stream(spool.NewBudget(memory), 0).Transpose(t.Context()))(t)
		reader := transposed.Reader()
		for i := range want.Rows() {
			columns, values, err := reader.Row(i)
			if wantColumns, wantValues := want.Row(i); err != nil || !reflect.DeepEqual(columns, wantColumns) || !reflect.DeepEqual(values, wantValues) {
				t.Fatalf("in %d bytes, row %d differs: %v", memory, i, err)
			}
		}
		got := testenv.Must(transposed.Gather(t.Context(), memory, &machine.Use{}))(t)
		transposed.Close()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("in %d bytes the transpose differs", memory)
		}
	}
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestAStreamWithoutRoomNamesTheRemedy(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	_, err := scattered(20, 20).Stream(spool.NewBudget(0), 0).Transpose(t.Context())
	if !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "set TMPDIR") {
		t.Errorf("got %v", err)
	}
}

func TestSymmetry(t *testing.T) {
	isSymmetric := func(s *Sparse) bool { return testenv.Must(s.Stream(nil, 0).IsSymmetric(t.Context()))(t) }
	half := scattered(50, 50)
	s := half.Plus(half.Transpose(1))
	if !isSymmetric(s) || isSymmetric(half) {
		t.Error("a matrix is mistaken")
	}
	s.Values[1] *= 1 + 2e-7
	if isSymmetric(s) {
		t.Error("a changed cell went unnoticed")
	}
}
