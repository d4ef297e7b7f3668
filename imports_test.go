package wordloom_test

import (
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

func TestQueryingLinksNoTrainerOrCommandLine(t *testing.T) {
	deps := testenv.Run(t, "go", "list", "-deps", "./embedding", "./format", "./eval")
	for _, heavy := range []string{"wordloom/train", "internal/sgd", "text/corpus", "cobra", "kagome", "gonum"} {
		if strings.Contains(deps, heavy) {
			t.Errorf("a program that only queries would link %s", heavy)
		}
	}
}
