package parallel

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
)

func TestEachTaskRunsOnceOnItsOwnCore(t *testing.T) {
	for tasks := range 200 {
		runs, busy := make([]int, tasks), make([]atomic.Bool, Cores(3))
		For(3, tasks, func(core, task int) {
			if busy[core].Swap(true) {
				t.Errorf("two goroutines are core %d", core)
			}
			For(0, 2, func(_, inner int) {
				if inner == 1 {
					runs[task]++
				}
			})
			busy[core].Store(false)
		})
		for task, n := range runs {
			if n != 1 {
				t.Fatalf("task %d of %d ran %d times", task, tasks, n)
			}
		}
	}
}

func TestFailuresReachTheCaller(t *testing.T) {
	err := Try(0, 100, func(_, task int) error {
		if task%30 == 29 {
			return fmt.Errorf("task %d", task)
		}
		return nil
	})
	if fmt.Sprint(err) != "task 29" {
		t.Errorf("got %v", err)
	}
	defer func() {
		if p := recover(); p != "boom" {
			t.Errorf("recovered %v", p)
		}
	}()
	For(0, 10, func(int, int) { panic("boom") })
}

func TestWriteKeepsOrder(t *testing.T) {
	var got, want strings.Builder
	for i := range 1000 {
		fmt.Fprintln(&want, i)
	}
	err := Write(&got, 1000, 7, func(out []byte, i int) []byte { return fmt.Appendln(out, i) })
	if err != nil || got.String() != want.String() {
		t.Errorf("got %v and %.40q", err, got.String())
	}
}
