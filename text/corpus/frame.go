package corpus

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/wordloom/wordloom/cluster"
)

// encodeRows encodes a task's partition of a frame, which comes as JSON Lines.
func (in *input) encodeRows(ctx context.Context, b *builder, t *cluster.Task, frame *cluster.Frame) error {
	rows := bufio.NewReader(cluster.Join(t.Host.Next))
	_, err := rows.Peek(1)
	switch empty := errors.Is(err, io.EOF); {
	case err != nil && !empty:
	case frame.Tokens || empty:
		err = b.encodeLists(ctx, json.NewDecoder(rows))
	default:
		in.cfg.Stdin = rows
		err = in.encode(ctx, b)
	}
	if err != nil {
		return fmt.Errorf("partition %d: %w", t.Index, err)
	}
	return nil
}

// encodeLists encodes rows whose one column is a list of tokens.
func (b *builder) encodeLists(ctx context.Context, rows *json.Decoder) error {
	var readErr error
	err := b.encodeSentences(ctx, func(yield func([]string) bool) {
		for readErr == nil {
			var row map[string][]string
			readErr = rows.Decode(&row)
			for _, tokens := range row {
				if !yield(tokens) {
					return
				}
			}
		}
	})
	if err != nil || errors.Is(readErr, io.EOF) {
		return err
	}
	return readErr
}
