// Hashing a password: integer arithmetic on typed arrays.
import bcrypt from "bcryptjs";
console.log(bcrypt.hashSync("correct horse", "$2b$07$abcdefghijklmnopqrstuu"));
