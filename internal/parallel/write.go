package parallel

import "io"

// Write writes items [0, n) in order, formatting pieces of the given size on
// all cores while earlier pieces are being written.
func Write(w io.Writer, n, size int, appendItem func(out []byte, item int) []byte) error {
	// A wave formats so many pieces into next, while its task 0 writes those that are ready.
	wave := 4 * Cores(0)
	ready, next := make([][]byte, wave), make([][]byte, wave)
	for first := 0; ; first += wave * size {
		err := Try(0, 1+wave, func(_, task int) error {
			if task == 0 {
				for _, piece := range ready {
					if _, err := w.Write(piece); err != nil {
						return err
					}
				}
				return nil
			}
			out, from := next[task-1][:0], first+(task-1)*size
			for item := from; item < min(n, from+size); item++ {
				out = appendItem(out, item)
			}
			next[task-1] = out
			return nil
		})
		if err != nil || first >= n {
			return err
		}
		ready, next = next, ready
	}
}
