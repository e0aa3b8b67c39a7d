fn main() {
    eulagrange_codegen::build::model("pendulum.mech");
}
