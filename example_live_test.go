package wordloom_test

import (
	"fmt"

	"github.com/wordloom/wordloom"
)

// A query that began before a swap ends on the old model.
func ExampleLive_Swap() {
	live := wordloom.NewLive(royals())
	defer live.Close()

	before, release := live.Acquire()
	defer release()
	check(live.Swap(ctx, later()))
	after, release := live.Acquire()
	defer release()

	fmt.Println(must(before.Nearest(ctx, "queen", 1))[0].Word, must(after.Nearest(ctx, "queen", 1))[0].Word)
	// Output: woman fig
}

func ExampleWatch() {
	path, remove := scratch("royals.vec")
	defer remove()
	check(royals().Save(ctx, path))

	notes := make(chan string, 1)
	live := must(wordloom.Watch(wordloom.WithMonitor(ctx, wordloom.Monitor{Note: func(note string) { notes <- note }}), path))
	defer live.Close()
	check(later().Save(ctx, path))
	<-notes

	m, release := live.Acquire()
	defer release()
	fmt.Println(must(m.Nearest(ctx, "queen", 1))[0].Word)
	// Output: fig
}
