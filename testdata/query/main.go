// Command query prints the neighbours of a model's first word.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/wordloom/wordloom"
)

func main() {
	ctx := context.Background()
	m, err := wordloom.Open(ctx, os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	words, err := m.Words(1)
	if err != nil {
		log.Fatal(err)
	}
	near, err := m.Nearest(ctx, words[0], 10)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(near)
}
