// Validating records.
import { z } from "zod";
const S = z.object({ id: z.number().int().min(0), name: z.string().min(1).max(50), tags: z.array(z.string()), role: z.enum(["a", "b"]), addr: z.object({ city: z.string(), zip: z.string().optional() }) });
let n = 0;
for (let i = 0; i < 3e4; i++) if (S.safeParse({ id: i, name: "n" + i, tags: ["x", "y"], role: i % 50 ? "a" : "c", addr: { city: "c" } }).success) n++;
console.log(n);
