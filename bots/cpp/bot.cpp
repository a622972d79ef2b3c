// A starter bot for Monza and Rolling Raceway. Its strategy is `choose`: edit that.
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "json.hpp"

// Returns an index into turn["legal"].
//
// The position is turn["state"]; hello["rules"] and hello["board"] describe the race.
// Try next: bump a rival, finish in fewer steps, save tiles, play cards with a purpose.
// Log to std::cerr, since stdout is for replies.
std::size_t choose(const Json& turn, [[maybe_unused]] const Json& hello, std::mt19937& random) {
    const std::string& decision = turn["decision"].string();
    const Json::Array& legal = turn["legal"].array();
    if (decision == "reroll") return 0;  // The first choice keeps the tile.
    if (decision == "move" || decision == "turbo" || decision == "bonus") {
        int most = legal[0]["progress"].integer();  // Moves come with the most progress first.
        std::vector<std::size_t> best;
        for (std::size_t i = 0; i < legal.size(); i++) {
            if (legal[i]["progress"].integer() == most) best.push_back(i);
        }
        return best[random() % best.size()];
    }
    return random() % legal.size();  // Rolling Raceway's "play" and "give".
}

int main() {
    std::ios::sync_with_stdio(false);  // Or getline reads a byte at a time.
    Json hello;
    std::mt19937 random;
    for (std::string line; std::getline(std::cin, line);) {
        const Json message = Json::parse(line);
        const std::string& type = message["type"].string();
        std::string fields;
        if (type == "hello") {
            hello = message;
        } else if (type == "start") {
            random.seed(message["seed"].integer());  // So that a game can be played again exactly.
        } else if (type == "turn") {
            // A reply may also carry "info", a text that replays show beside the move.
            fields = R"(,"move":)" + std::to_string(choose(message, hello, random));
        }
        if (const Json& id = message["id"]; !id.is_null()) {
            std::cout << R"({"id":)" << id.integer() << fields << '}' << std::endl;
        }
    }
}
