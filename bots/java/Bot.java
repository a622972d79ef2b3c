import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A starter bot for Monza and Rolling Raceway. Its strategy is {@code choose}: edit that. */
public final class Bot {
    /**
     * Returns an index into the turn's "legal".
     *
     * <p>The position is the turn's "state"; hello's "rules" and "board" describe the race.
     * Try next: bump a rival, finish in fewer steps, save tiles, play cards with a purpose.
     * Log to System.err, since stdout is for replies.
     */
    static int choose(Json turn, Json hello, Random random) {
        String decision = turn.get("decision").asString();
        List<Json> legal = turn.get("legal").asList();
        if (decision.equals("reroll")) {
            return 0; // The first choice keeps the tile.
        }
        if (List.of("move", "turbo", "bonus").contains(decision)) {
            // Moves come with the most progress first.
            int most = legal.get(0).get("progress").asInt();
            List<Integer> best = new ArrayList<>();
            for (int i = 0; i < legal.size(); i++) {
                if (legal.get(i).get("progress").asInt() == most) {
                    best.add(i);
                }
            }
            return best.get(random.nextInt(best.size()));
        }
        return random.nextInt(legal.size()); // Rolling Raceway's "play" and "give".
    }

    public static void main(String[] args) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var random = new Random(0);
        Json hello = Json.NULL;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            Json message = Json.parse(line);
            Json id = message.get("id");
            var reply = new StringBuilder("{");
            switch (message.get("type").asString()) {
                case "hello":
                    hello = message;
                    break;
                case "start":
                    // So that a game can be played again exactly.
                    random.setSeed(message.get("seed").asInt());
                    break;
                case "turn":
                    // A reply may also carry "info", a text that replays show beside the move.
                    reply.append("\"move\":").append(choose(message, hello, random)).append(',');
                    break;
                default:
                    break;
            }
            if (!id.isNull()) {
                System.out.println(reply.append("\"id\":").append(id.asInt()).append('}'));
                System.out.flush();
            }
        }
    }
}
