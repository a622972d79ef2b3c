// A starter bot for Monza and Rolling Raceway. Its strategy is choose: edit that.
package main

import (
	"encoding/json"
	"io"
	"log"
	"math/rand"
	"os"
)

// choose returns an index into turn.Legal.
//
// The position is turn.State; hello.Rules and hello.Board describe the race (see messages.go).
// Try next: bump a rival, finish in fewer steps, save tiles, play cards with a purpose.
// Log with log.Println, which writes to stderr, since stdout is for replies.
func choose(turn Turn, hello Hello, random *rand.Rand) int {
	switch turn.Decision {
	case "reroll":
		return 0 // The first choice keeps the tile.
	case "move", "turbo", "bonus":
		most := turn.Legal[0].Progress // Moves come with the most progress first.
		var best []int
		for i, move := range turn.Legal {
			if move.Progress == most {
				best = append(best, i)
			}
		}
		return best[random.Intn(len(best))]
	default: // Rolling Raceway's "play" and "give".
		return random.Intn(len(turn.Legal))
	}
}

func main() {
	var hello Hello
	random := rand.New(rand.NewSource(0))
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var message json.RawMessage
		err := in.Decode(&message)
		if err == io.EOF {
			return
		}
		check(err)

		// The header comes first, because an unknown type may use any key in a new way.
		header := decode[Header](message)
		reply := map[string]any{"id": header.ID}
		switch header.Type {
		case "hello":
			hello = decode[Hello](message)
		case "start":
			random.Seed(decode[Start](message).Seed) // So that a game can be played again exactly.
		case "turn":
			// A reply may also carry "info", a text that replays show beside the move.
			reply["move"] = choose(decode[Turn](message), hello, random)
		}
		if header.ID != 0 {
			check(out.Encode(reply))
		}
	}
}

func decode[T any](message []byte) (value T) {
	check(json.Unmarshal(message, &value))
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
